from shop_money.amounts import Money, total

__all__ = ["Money", "total"]
