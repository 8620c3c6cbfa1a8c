"""Fills a browser's storage from the samples in tests/release, and reads it back."""

import json
from pathlib import Path

RELEASE = Path(__file__).parents[1] / "release"
_FILL = """async ([version, stores]) => {
    const keys = { logs: ["class", "file"], pieces: ["class", "file", "at"] };
    const request = indexedDB.open("bittable", version);
    request.onupgradeneeded = () => {
        for (const [name, records] of Object.entries(stores)) {
            const store = request.result.createObjectStore(name, { keyPath: keys[name] ?? "name" });
            for (const record of records) {
                if (record.bytes) record.bytes = Uint8Array.fromBase64(record.bytes);
                store.put(record);
            }
        }
    };
    await new Promise((resolve) => (request.onsuccess = resolve));
    request.result.close();
}"""
_READ = """async () => {
    const done = (request) => new Promise((resolve) => {
        request.onsuccess = () => resolve(request.result);
    });
    const database = await done(indexedDB.open("bittable"));
    const stores = {};
    for (const name of database.objectStoreNames) {
        stores[name] = await done(database.transaction(name).objectStore(name).getAll());
        for (const record of stores[name]) if (record.bytes) record.bytes = record.bytes.toBase64();
    }
    database.close();
    return stores;
}"""


def sample(version):
    """By store. Bytes are in base 64."""
    return json.loads((RELEASE / f"app-storage-{version}.json").read_text(encoding="utf-8"))


def open_with_storage(open_app, version, stores=None, **options):
    """At Run a class. The first screen does not open the database."""
    page = open_app(**options)
    page.evaluate(_FILL, [version, stores or sample(version)])
    page.evaluate("location.hash = '#class'")
    return page


def stored(page):
    return page.evaluate(_READ)
