import pytest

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


@pytest.mark.parametrize("mixin", ["Audit", "Acme::Audit", "::Acme::Audit"])
@pytest.mark.parametrize("verb", ["include", "prepend", "extend"])
def test_a_class_with_a_mixin_finds_its_methods_and_all_other_names(verb, mixin):
    files = {
        "audit.rb": "module Acme\n  module Audit\n    def record; end\n  end\nend",
        "clock.rb": "class Clock; end",
        "order.rb": f"""
            module Acme
              extend Acme::Settings
              class Order
                {verb} {mixin}
                def pay
                  record(Clock.new)
                  Faraday::Error.new
                end
              end
            end
        """,
    }

    edges = edges_of(files, "order.rb")

    assert {
        "Acme.Order implements audit.rb:Acme.Audit",
        "Acme.Order.pay calls audit.rb:Acme.Audit.record",
        "Acme.Order.pay calls clock.rb:Clock",
    } <= edges
    assert any(edge.endswith("Faraday.Error") for edge in edges)


def test_a_constant_of_a_body_around_comes_before_an_inherited_one():
    files = {
        "base.rb": "class Base\n  class Error; end\n  class Timeout; end\nend",
        "job.rb": """
            module Acme
              class Error; end
              class Job < Base
                def run = [Error.new, Timeout.new]
              end
            end
        """,
    }

    assert edges_of(files, "job.rb") == {
        "Acme.Job extends base.rb:Base",
        "Acme.Job.run calls job.rb:Acme.Error",
        "Acme.Job.run calls base.rb:Base.Timeout",
    }


def test_a_method_of_a_body_around_is_not_called_from_an_inner_class():
    code = "class Outer\n  def log(x); end\n  class Inner\n    def run = log(1)\n  end\nend"

    assert edges_of({"a.rb": code}, "a.rb") == set()
