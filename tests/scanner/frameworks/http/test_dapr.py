import pytest

from tests.support.frameworks import http_of

CASES = {
    "a.cs": 'using Dapr.Client; dapr.InvokeMethodAsync<O>(HttpMethod.Post, "orders", "o");',
    "b.cs": 'DaprClient.CreateInvokeHttpClient("orders").PostAsync("/o", null); f.Invoke("no");',
    "a.py": "import dapr\nclient.invoke_method('orders', 'o', http_verb='POST')",
    "a.js": "import {DaprClient} from '@dapr/dapr'; other.invoke('no', 'no');"
    "new DaprClient().invoker.invoke('orders', 'o', 'post')",
    "b.js": "fetch(`http://localhost:${port}/v1.0/invoke/orders/method/o`, {method: 'POST'})",
    "a.go": 'package a\nimport "github.com/dapr/go-sdk/client"\n'
    'func f() { c.InvokeMethod(ctx, "orders", "o", "post") }',
}


@pytest.mark.parametrize(("path", "source"), CASES.items(), ids=CASES)
def test_an_invocation_is_a_call_of_the_application_that_it_names(path, source):
    assert http_of({path: source}) == {"calls POST http://orders/o"}
