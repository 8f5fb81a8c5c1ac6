"""PHP's servers and clients. Each case also holds a look-alike."""

# ruff: noqa: E501

import pytest

from tests.support.frameworks import http_of

CASES = {
    "Laravel": ({"routes/api.php": r"""<?php use Illuminate\Support\Facades\Route;
        Route::prefix('v1')->middleware('auth')->group(function () { Route::get('/o/{id}', [C::class, 'show']); });
        Route::group(['prefix' => 'g'], function () { Route::apiResource('u', U::class); }); Cache::get('/no', 1);"""},
        {"serves GET /api/v1/o/{id}", "serves * /api/g/u", "serves * /api/g/u/{id}"}),
    "Symfony": ({"C.php": """<?php #[Route('/a')] class C { #[Route('/b', methods: ['POST'])] function f() {} function no() {} }"""},
        {"serves POST /a/b"}),
    "Slim": ({"routes.php": r"""<?php use Slim\App; return function (App $app) { $app->post('/q', function ($request) { $request->get('/no'); }); };"""},
        {"serves POST /q"}),
    "Guzzle, Laravel's client and curl": ({"a.php": r"""<?php use GuzzleHttp\Client; use Illuminate\Support\Facades\Http;
        $client = new Client(['base_uri' => 'http://a']); $client->request('PUT', '/1'); Http::withToken($t)->post('http://b/2');
        curl_setopt($c, CURLOPT_URL, 'http://c/3'); curl_setopt($c, CURLOPT_REFERER, '/no'); file_get_contents('/no');"""},
        {"calls PUT http://a/1", "calls POST http://b/2", "calls * http://c/3"}),
    "a route for several verbs": ({
        "routes/web.php": "<?php use Illuminate\\Support\\Facades\\Route; Route::match(['put'], '/a', 'h'); Str::match(['put'], '/no');",
        }, {"serves PUT /a"}),
    "curl_init, streams and a verb in a variable": ({
        "a.php": r"""<?php use Illuminate\Support\Facades\Http;
            curl_init('http://a/1'); file_get_contents('http://b/2'); file_get_contents('php://input');
            $verb = 'put'; Http::$verb('http://c/3'); Cache::$verb('/no');
        """,
        }, {"calls * http://a/1", "calls * http://b/2", "calls PUT http://c/3"}),
}  # fmt: skip


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_php_http(files, expected):
    assert http_of(files) == expected
