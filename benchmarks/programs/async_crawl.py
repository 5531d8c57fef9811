"""Crawl an in-memory site with asyncio: tasks, queues, semaphores, urllib.parse, html.parser."""
import asyncio
import random
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser
from urllib.parse import parse_qs, urlencode, urljoin, urlsplit

PAGES = 600


class Links(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.targets: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a" and (target := dict(attrs).get("href")):
            self.targets.append(target)


class Site:
    def __init__(self, seed: int) -> None:
        rng = random.Random(seed)
        self.links = {page: [rng.randrange(PAGES + 30) for _ in range(5)] for page in range(PAGES)}
        self.connections = asyncio.Semaphore(6)

    async def fetch(self, url: str) -> str:
        page = int(parse_qs(urlsplit(url).query)["page"][0])
        async with self.connections:
            for _ in range(page % 7):
                await asyncio.sleep(0)
        if page not in self.links:
            raise LookupError(url)
        anchors = (f'<li><a href="view?{urlencode({"page": n})}">Page {n}</a>' for n in self.links[page])
        return f"<html><h1>Page {page} &amp; more</h1><ul>{''.join(anchors)}</ul></html>"

    async def ping(self, url: str) -> int:
        async with self.connections:
            await asyncio.sleep(0)
        return len(url)


async def crawl(site: Site, first: str) -> list[str]:
    waiting = asyncio.Queue[str]()
    waiting.put_nowait(first)
    seen, log = {first}, []

    async def visit(url: str) -> None:
        parser = Links()
        parser.feed(await site.fetch(url))
        targets = [urljoin(url, target) for target in parser.targets]
        log.append(f"200 {url} {sum(await asyncio.gather(*map(site.ping, targets)))}")
        for target in targets:
            if target not in seen:
                seen.add(target)
                await waiting.put(target)

    async def worker() -> None:
        while True:
            url = await waiting.get()
            try:
                await visit(url)
            except LookupError as missing:
                log.append(f"404 {missing}")
            finally:
                waiting.task_done()

    async with asyncio.TaskGroup() as group:
        workers = [group.create_task(worker()) for _ in range(10)]
        await waiting.join()
        for task in workers:
            task.cancel()
    return log


def work(chunk: int) -> int:
    log = asyncio.run(crawl(Site(chunk), "https://site.example/wiki/view?page=0"))
    return zlib.crc32("\n".join(log).encode())


if __name__ == "__main__":
    with ThreadPoolExecutor(int(sys.argv[1]) if len(sys.argv) > 1 else 1) as pool:
        print("async_crawl", *(f"{crc:08x}" for crc in pool.map(work, range(8))))
