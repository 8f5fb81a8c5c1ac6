import pytest

from tests.support.marked import expected, found

SAMPLES = {
    "dubbo": {
        "CartServiceImpl.java": """import org.apache.dubbo.config.annotation.*;
@DubboService // => serves CartService/**
class CartServiceImpl extends Base implements CartService, Closeable {
  @DubboReference(version = "1") private PriceService prices;
  @DubboReference private MailService unused;
  private Cache cache;
  void f() { prices.quote(1); } // => calls PriceService/Quote
  void g() { cache.quote(1); }
}""",
        "Local.java": """import org.apache.dubbo.config.annotation.Reference;
import org.springframework.stereotype.Service;
@Service class Local implements Shop {
  @Reference Stock stock;
  void f() { this.stock.take(); } // => calls Stock/Take
}""",
    },
    "thrift": {
        "a.py": """from thrift.protocol import TBinaryProtocol
from shop import Cart, Prices
import httpx
Cart.Processor(Handler())  # => serves Cart/**
Prices.Client(TBinaryProtocol.TBinaryProtocol(transport))  # => calls Prices/**
httpx.Client(auth)
""",
        "b.py": "from shop import Mail\nMail.Client(address)",
        "A.java": """import org.apache.thrift.protocol.TProtocol;
class A {
  Object f() { return new Cart.Processor<>(handler); } // => serves Cart/**
  Object g(TProtocol p) { return new Prices.Client(p); } // => calls Prices/**
  Object h() { return new Client(address); }
}""",
        "a.go": """package a
import "github.com/apache/thrift/lib/go/thrift"
func f() {
  shop.NewCartProcessor(handler) // => serves Cart/**
  shop.NewPricesClientFactory(transport, factory) // => calls Prices/**
  shop.NewStockClient(thrift.NewTStandardClient(in, out)) // => calls Stock/**
  redis.NewClusterClient(options)
}""",
        "a.js": """const thrift = require('thrift'), redis = require('redis');
thrift.createServer(Cart, handlers); // => serves Cart/**
thrift.createClient(Prices, connection); // => calls Prices/**
redis.createClient(Options);
""",
    },
}


@pytest.mark.parametrize("files", SAMPLES.values(), ids=SAMPLES)
def test_each_marked_line_gives_its_fact_and_no_other_gives_any(files):
    assert found(files) == expected(files)
