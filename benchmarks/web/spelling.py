"""A Flask view that computes: it suggests spellings by edit distance. Run alone, it serves under waitress."""

import logging
import random

import flask
import waitress

THREADS = 4

app = flask.Flask(__name__)
letters = random.Random(1)
WORDS = ["".join(letters.choices("etaoinshrdlu", k=letters.randint(5, 12))) for _ in range(300)]


def distance(a: str, b: str) -> int:
    above = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        row = [i]
        for j, y in enumerate(b):
            row.append(min(row[j] + 1, above[j + 1] + 1, above[j] + (x != y)))
        above = row
    return above[-1]


def suggest(word: str) -> dict[str, list[str]]:
    return {"suggestions": sorted(WORDS, key=lambda known: distance(word, known))[:5]}


app.add_url_rule("/suggest/<word>", view_func=suggest)

if __name__ == "__main__":
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # the load keeps the queue full on purpose
    server = waitress.create_server(app, host="127.0.0.1", port=0, threads=THREADS)
    print(server.effective_port, flush=True)
    server.run()
