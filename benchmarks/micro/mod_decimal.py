"""Decimal arithmetic."""
from decimal import ROUND_HALF_UP, Context, Decimal

from harness import N

texts = [f"{i * 7919 % 100_000}.{i % 100:02}" for i in range(1, N + 1)]
prices = [Decimal(text) for text in texts]
thirds = [price / 3 for price in prices]
rate, cent, third = Decimal("1.075"), Decimal("0.01"), Decimal(1) / 3
few = thirds[: N // 10 + 1]
wide = Context(prec=N + 50)
long = wide.divide(1, 7)

[Decimal(text) for text in texts]
sum(prices)
sum(thirds)
[price * rate for price in prices]
[x * third for x in thirds]
[price / rate for price in prices]
[x / third for x in thirds]
[x.quantize(cent, ROUND_HALF_UP) for x in thirds]
[str(price) for price in prices]
[f"{x:,.2f}" for x in thirds]
[float(price) for price in prices]
sorted(prices)
[x.sqrt() for x in few]
[x.ln() for x in few]
[(x / 10_000).exp() for x in few]
[x**third for x in few]
[rate**12 for _ in few]
wide.multiply(long, long)
wide.add(long, long)
str(long)
