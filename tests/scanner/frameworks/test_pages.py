"""Scripts inside pages and templates make calls too."""

import pytest

from tests.support.frameworks import described, ruled
from tests.support.linking import link_repo

PAGE = """<h1>{{ title }}</h1><p>Call fetch('/prose') to order.</p>
<script src="/app.js"></script><!-- <script>fetch('/old')</script> -->
<SCRIPT>
  const shop = 'http://orders:8080';
  // fetch('/comment')
  fetch(shop + '/orders', {method: 'POST', body: {{ order }} });
</script>"""


@pytest.mark.parametrize("path", ["static/index.html", "templates/shop.gohtml"])
def test_a_call_in_a_pages_script_is_found_on_its_line(path):
    uses = ruled(link_repo({path: PAGE})[path].uses)

    assert [(use.line, described(use)) for use in uses] == [
        (6, "calls POST http://orders:8080/orders")
    ]


def test_a_call_in_a_blazor_components_code_is_found_on_its_line():
    page = """@inject HttpClient Shop
@inject IDistributedCache Cache
<p>Shop.GetAsync("/prose")</p>
@code {
    async Task Load() { await Shop.GetAsync("orders"); await Cache.GetAsync("/no"); }
}"""

    uses = ruled(link_repo({"Orders.razor": page})["Orders.razor"].uses)

    assert [(use.line, described(use)) for use in uses] == [(5, "calls GET orders")]
