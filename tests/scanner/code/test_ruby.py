from tests.support.code import edges_of

FILES = {
    "lib/acme.rb": """
        module Acme
          class Base
            def close; end
          end
        end
    """,
    "lib/acme/store.rb": """
        class Acme::Store < Acme::Base
          def put(item); end
        end
    """,
    "app.rb": """
        require "acme/store"
        require "faraday"
        require_relative "lib/acme"
        module Acme
          class App
            def initialize
              @store = Store.new
            end
            def a = @store.close
            def b
              store = ::Acme::Store.new
              store.put(Faraday.get)
              Acme::Billing.charge
            end
          end
        end
    """,
}


def test_requires_constants_and_receivers():
    assert {
        "file imports lib/acme/store.rb",
        "file imports lib/acme.rb",
        "file imports faraday#",
        "Acme.App.a calls lib/acme.rb:Acme.Base.close",
        "Acme.App.b calls lib/acme/store.rb:Acme.Store.put",
        "Acme.App.b calls Acme.Billing.charge",
    } <= edges_of(FILES, "app.rb")


def test_a_method_defined_in_a_block_is_not_seen_from_other_files():
    files = {"a.rb": "describe do\n  def request; end\nend", "b.rb": "request.get"}

    assert edges_of(files, "b.rb") == set()
