"""The servers and clients of JavaScript. Each case also holds a look-alike."""

# ruff: noqa: E501

import pytest

from tests.support.frameworks import http_of

CASES = {
    "Express with required routers": ({
        "routes/orders.js": """const router = require('express').Router();
            router.route('/:id').get(show).delete(remove);
            router.post('/', auth, (req, res) => req.get('/no'));
            module.exports = router;""",
        "routes/more.js": "module.exports = function (server) { server.put('/more', f); }",
        "app.js": """const express = require('express'); const app = express();
            app.use('/api/orders', auth, require('./routes/orders')); require('./routes/more')(app);
            app.get('env'); new Map().get('/no'); app.listen(process.env.PORT || 3000);""",
        }, {"serves GET /api/orders/:id", "serves DELETE /api/orders/:id", "serves POST /api/orders/", "serves PUT /more", "listens ${PORT=3000}"}),
    "Fastify with plugins": ({
        "users.ts": "export default async function (fastify) { fastify.get('/:id', h); fastify.route({method: 'POST', url: '/r', handler: h}) }",
        "app.ts": """import Fastify from 'fastify'; import users from './users'; const app = Fastify();
            app.register(users, {prefix: '/users'}); app.register(async (f) => { f.get('/i', h) }, {prefix: '/in'});
            app.listen({port: 4000}); store.get('/no', 1)""",
        }, {"serves GET /users/:id", "serves POST /users/r", "serves GET /in/i", "listens 4000"}),
    "Koa and Hono": ({"a.ts": """
        import Router from '@koa/router'; import {Hono} from 'hono';
        const r = new Router({prefix: '/k'}); r.get('/a', (ctx) => ctx.get('/no'));
        const books = new Hono(); books.post('/:id', h); new Hono().basePath('/api').route('/books', books);
    """}, {"serves GET /k/a", "serves POST /api/books/:id"}),
    "Nest, serving and calling": ({
        "main.ts": "import {NestFactory} from '@nestjs/core'; const app = await NestFactory.create(M); app.setGlobalPrefix('api')",
        "c.ts": """import {Controller, Get, Post} from '@nestjs/common'; import {HttpService} from '@nestjs/axios';
            @Controller('cats') export class C {
              constructor(private http: HttpService, private cache: Map<string, string>) {}
              @Get(':id') one() { this.cache.get('/no'); return this.http.get('http://dogs/d') }
              @Post() add() { return this.http.axiosRef.post('http://dogs/e') } }""",
        }, {"serves GET /api/cats/:id", "serves POST /api/cats", "calls GET http://dogs/d", "calls POST http://dogs/e"}),
    "Next.js": ({
        "app/(shop)/api/items/[id]/route.ts": "export async function GET() {}\nexport const POST = wrap(f)",
        "pages/api/cart/index.ts": "export default function handler() {}",
        "lib/route.ts": "export function GET() {}",
        }, {"serves GET /api/items/{id}", "serves POST /api/items/{id}", "serves * /api/cart"}),
    "an axios instance from another file": ({
        "api.js": "import axios from 'axios'; export default axios.create({baseURL: process.env.API_URL + '/v1'})",
        "a.js": "import api from './api'; api.get(`/o/${id}`).then(r => r.headers.get('/no')); api({url: '/p', method: 'put'})",
        }, {"calls GET ${API_URL}/v1/o/{}", "calls PUT ${API_URL}/v1/p"}),
    "fetch, got, ky, request and node's own": ({"a.js": """
        const got = require('got'), request = require('request'), http = require('http'); import ky from 'ky';
        fetch('http://a/1', {method: 'POST'}); got.extend({prefixUrl: 'http://b'}).get('2'); ky.put('http://c/3');
        const options = {uri: 'http://d/4', method: 'DELETE'}; request(options, done);
        http.request({hostname: 'e', port: 80, path: '/5', method: 'PATCH'});
        repository.fetch('/no'); new URLSearchParams().get('/no');
    """}, {"calls POST http://a/1", "calls GET http://b/2", "calls PUT http://c/3", "calls DELETE http://d/4", "calls PATCH http://e:80/5"}),
    "Angular, with injection of both kinds": ({
        "environments/environment.ts": "export const environment = {api: 'http://localhost:81'}",
        "s.ts": """import {HttpClient} from '@angular/common/http'; import {inject} from '@angular/core';
            import {environment} from './environments/environment';
            class A { constructor(private h: HttpClient) {} f() { this.h.get<T>(environment.api + '/a'); this.form.get('/no') } }
            class B { private c = inject(HttpClient); f() { this.c.post('/b', {}) } }""",
        }, {"calls GET http://localhost:81/a", "calls POST /b"}),
    "the script of a Vue component": ({
        "A.vue": "<template><p>fetch('/no')</p></template>\n<script setup lang=\"ts\">\nconst u: string = '/a'\nfetch(u)\n</script>",
        }, {"calls GET /a"}),
    "proxies": ({"a.js": """
        const {createProxyMiddleware} = require('http-proxy-middleware'); const proxy = require('express-http-proxy');
        const app = require('express')();
        app.use('/api/u', createProxyMiddleware({target: 'http://users', pathRewrite: {'^/api': ''}}));
        app.use('/o', proxy('http://orders')); app.use('/no', other('no'));
    """}, {"serves * /api/u/** to http://users/u/**", "calls * http://users/u/**", "serves * /o/** to http://orders/**", "calls * http://orders/**"}),
    "defaults and module options that other files set": ({
        "main.js": "import axios from 'axios'; axios.defaults.baseURL = 'http://d'",
        "a.js": "import axios from 'axios'; const send = (m, u) => axios[m](u); send('put', '/1'); handlers[kind]('/no')",
        "m.ts": "import {HttpModule} from '@nestjs/axios'; @Module({imports: [HttpModule.register({baseURL: 'http://n'})], providers: [S]}) class M {}",
        "s.ts": "import {HttpService} from '@nestjs/axios'; export class S { constructor(private h: HttpService) {} f() { this.h.get('/2') } }",
        }, {"calls PUT http://d/1", "calls GET http://n/2"}),
    "RTK Query's endpoints, injected from another file": ({
        "api.js": "import {createApi, fetchBaseQuery} from '@reduxjs/toolkit/query'; export const api = createApi({baseQuery: fetchBaseQuery({baseUrl: 'http://a'})})",
        "b.js": """import {api} from './api'; api.injectEndpoints({endpoints: (b) => ({
            one: b.query({query: (id) => `/o/${id}`}), add: b.mutation({query: (body) => ({url: '/o', method: 'POST', body})})})})
            db.query({text: '/no'})""",
        }, {"reads http://a", "calls GET http://a/o/{}", "calls POST http://a/o"}),
    "an environment that the page is given at run time": ({"a.js": """import env from '@beam-australia/react-env'
        fetch(env('A') + '/a'); fetch(window._env_.B + '/b'); fetch(window.state.C + '/c')"""},
        {"calls GET ${REACT_APP_A}/a", "calls GET ${B}/b", "calls GET {}/c"}),
    "Flow's annotations": ({"a.js": """export async function get<T>(url: string): Promise<T> { return fetch(url) }
        export function all(): Promise<[Order]> { return get('/orders') }"""}, {"calls GET /orders"}),
    "a broker's host is no service's address": ({"a.js": "connect(process.env.ACTIVEMQ_HOST)"}, set()),
    "another port of the page's own host": ({"a.js": """
        fetch('http://' + window.location.hostname + ':81/a'); fetch(`${location.protocol}//${location.hostname}:82/b`)
        fetch(`http://${peer.name}:83/c`)"""}, {"calls GET http://localhost:81/a", "calls GET http://localhost:82/b", "calls GET http://{}:83/c"}),
    "a verb as an argument, and Nuxt's fetch": ({
        "a.js": "import needle from 'needle'; needle('put', 'http://a/1'); $fetch('/2', {method: 'POST'}); request('put', '/no')",
        }, {"calls PUT http://a/1", "calls POST /2"}),
    "the browser's own clients": ({
        "a.js": "const x = new XMLHttpRequest(); x.open('POST', '/1'); window.open('_blank', '/no'); new WebSocket('ws://a/2')",
        }, {"calls POST /1", "calls * ws://a/2"}),
    "Socket.IO and a generated client": ({
        "a.js": "import {io} from 'socket.io-client'; io('http://chat:4000'); db.connect('/no'); new Configuration({basePath: 'http://a'})",
        }, {"reads http://chat:4000", "reads http://a"}),
    "a prefix set on Koa's router": ({
        "a.js": "import Router from '@koa/router'; const r = new Router(); r.prefix('/v1'); r.get('/a', h); logger.prefix('/no')",
        }, {"serves GET /v1/a"}),
    "SvelteKit and Nuxt": ({
        "src/routes/(shop)/o/[id]/+server.js": "export function GET() {}",
        "src/routes/o/helpers.js": "export function GET() {}",
        "server/api/u.post.ts": "export default defineEventHandler(() => 1)",
        "server/middleware/no.ts": "export default defineEventHandler(() => 1)",
        }, {"serves GET /o/{id}", "serves POST /api/u"}),
    "Fastify's proxy and http-proxy": ({
        "a.js": "import proxy from '@fastify/http-proxy'; app.register(proxy, {upstream: 'http://a', prefix: '/a'}); app.register(cors, {prefix: '/no'})",
        "b.js": "import httpProxy from 'http-proxy'; httpProxy.createProxyServer().web(req, res, {target: 'http://b'}); spider.web({target: '/no'})",
        }, {"serves * /a/** to http://a/**", "calls * http://a/**", "calls * http://b/**"}),
    "a default that a known value never takes": ({
        "a.js": "const base = 'http://a'; fetch((base ? base : '') + '/1')",
        }, {"calls GET http://a/1"}),
    "a client that a framework hands in": ({
        "a.js": """
            import 'axios'; Page.getInitialProps = (context, client) => { client.get('/a'); client.get('key') }
            export function routes(api) { api.get('/no', show); api.post('/no', (req, res) => {}) }
        """,
        }, {"calls GET /a"}),
    "Dapr's header": ({
        "a.js": "fetch('http://localhost:3500/o', {method: 'PUT', headers: {'dapr-app-id': 'orders'}}); fetch('http://a/1', {method: 'PUT', headers: {'app-id': 'no'}})",
        }, {"calls PUT http://orders/o", "calls PUT http://a/1"}),
    "a fetch that SvelteKit hands in": ({
        "a.js": "import {PUBLIC_SHOP} from '$env/static/public'; class A { f() { this.fetch(`${PUBLIC_SHOP}/1`); store.fetch('/no') } }",
        }, {"calls GET ${PUBLIC_SHOP}/1"}),
    "the settings class of a shared package": ({
        "a.ts": "import {AppConfigService, Order} from '@acme/kit'; function f(s: AppConfigService, o: Order) { fetch(s.SHOP + '/1'); fetch(o.LINK + '/2') }",
        }, {"calls GET #{SHOP}/1", "calls GET {}/2"}),
}  # fmt: skip


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_javascript_http(files, expected):
    assert http_of(files) == expected
