"""Ruby's servers and clients. Each case also holds a look-alike."""

# ruff: noqa: E501

import pytest

from tests.support.frameworks import http_of

CASES = {
    "Rails": ({
        "config/routes.rb": """
            Rails.application.routes.draw do
              namespace :api do
                resources :orders, only: [:index, :destroy] do
                  member { post :pay }
                  collection { get :late }
                end
              end
              get "/up" => "health#show"
            end
        """,
        "app/models/a.rb": "get '/no' do\nend",
        }, {"serves GET /api/orders", "serves DELETE /api/orders/:id", "serves POST /api/orders/:id/pay", "serves GET /api/orders/late", "serves GET /up"}),
    "Sinatra": ({"a.rb": "require 'sinatra'\nset :port, 81\npost '/send' do\n  params.get('/no')\nend"}, {"serves POST /send", "listens 81"}),
    "Faraday and Net::HTTP": ({"a.rb": """
        class A
          def connection
            @connection ||= Faraday.new(url: "http://a")
          end
          def f(id)
            connection.get("/1/#{id}")
            Net::HTTP.get(URI("http://b/2"))
            Net::HTTP::Post.new(URI.parse("http://c/3"))
            Cache.get("/no")
          end
        end
    """}, {"calls GET http://a/1/{}", "calls GET http://b/2", "calls POST http://c/3"}),
    "HTTParty": ({"a.rb": "class A\n  include HTTParty\n  base_uri ENV['A_URL']\n  def f\n    self.class.get('/1')\n    cache.get('no')\n  end\nend"}, {"calls GET ${A_URL}/1"}),
    "a client's middleware": ({"a.rb": "class A < Faraday::Middleware\n  def f\n    Faraday.get('http://a/1')\n    cache.get('http://a/no')\n  end\nend"}, {"calls GET http://a/1"}),
    "a class with a base_uri": ({
        "a.rb": """
            class Shop
              base_uri "http://a"
              def one
                self.class.get("/1")
                params.get("no")
              end
            end
        """,
        }, {"calls GET http://a/1"}),
    "a connection that the including class declares, and Puma's port": ({
        "Gemfile": 'gem "faraday"',
        "api.rb": """
            module Api
              def one = connection.get("orders")
              def no = cache.get("orders")
            end
        """,
        "client.rb": """
            class Client
              include Api
              option :connection, default: -> { Faraday.new("http://a") }
            end
        """,
        "config/puma.rb": "port 4000",
        }, {"calls GET http://a/orders", "listens 4000"}),
}  # fmt: skip


@pytest.mark.parametrize(("files", "expected"), CASES.values(), ids=CASES)
def test_ruby_http(files, expected):
    assert http_of(files) == expected
