"""JSON."""
import json

from harness import N

records = [{"id": i, "name": f"user {i}", "score": i / 8, "tags": ["a", "b"], "ok": True, "no": None} for i in range(N)]
ints = list(range(0, N * 997, 997))
floats = [i / 7 for i in ints]
prose = 'caf\u00e9 "quoted" and plain text\n' * N
texts = [json.dumps(value) for value in (records, ints, floats, prose)]

json.dumps(records)
json.dumps(records, sort_keys=True, separators=(",", ":"))
json.dumps(records, indent=2)
json.dumps(ints)
json.dumps(floats)
json.dumps(prose)
json.dumps(prose, ensure_ascii=False)
json.loads(texts[0])
json.loads(texts[1])
json.loads(texts[2])
json.loads(texts[3])
json.loads(texts[0], object_hook=len)
