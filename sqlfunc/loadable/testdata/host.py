"""Runs one scenario against the extension: host.py SCENARIO LIBRARY. A failed assertion is a failed test."""

import _sqlite3
import ctypes
import multiprocessing
import os
import resource
import shutil
import signal
import sqlite3
import sys
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

scenario, library = sys.argv[1:]

NUMBERS = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?) "


def connect(path=":memory:"):
    # Since Python 3.12, threads that share a connection trip over each other's cached statements.
    db = sqlite3.connect(path, timeout=60, isolation_level=None, check_same_thread=False, cached_statements=0)
    db.enable_load_extension(True)
    db.load_extension(library)
    db.execute("PRAGMA trusted_schema = OFF")
    return db


def work(db, rows=4000):
    """Makes enough garbage for several of Go's collections, which need its threads."""
    (right,) = db.execute(
        NUMBERS
        + """SELECT sum(canonical_url('HTTPS://example.com/' || i || '/#top', 'loose') = 'https://example.com/' || i
        AND length(canonical_url_explain('https://example.com/' || hex(zeroblob(1000)) || i)) > 2000) FROM n""",
        (rows,),
    ).fetchone()
    assert right == rows, right


def exit_after(action):
    """Ends a forked child, which must never return into its parent's code."""
    try:
        action()
        os._exit(0)
    finally:
        traceback.print_exc()
        os._exit(1)


def in_child(action):
    pid = os.fork()
    if pid == 0:
        signal.alarm(60)  # a child that hangs must not outlive the test
        exit_after(action)
    assert os.waitpid(pid, 0)[1] == 0


def keys():
    db = connect()
    for line in sys.stdin:
        print(db.execute("SELECT hex(canonical_url(CAST(? AS TEXT)))", (bytes.fromhex(line),)).fetchone()[0])


def table():
    db = connect("links.db")
    db.execute("INSERT OR IGNORE INTO links(url) VALUES ('https://example.com/go/?utm_source=x'), ('https://example.com/host')")
    db.execute("VACUUM")
    dump = "\n".join(db.iterdump())
    db.close()
    restored = connect("restored.db")
    restored.executescript(dump)


def reload():
    for _ in range(50):
        db = connect()
        db.load_extension(library)
        work(db, 10)
        db.close()


def threads():
    shared = connect()
    for _ in range(3):  # threads come and go
        with ThreadPoolExecutor(8) as pool:
            list(pool.map(lambda i: work(connect() if i % 2 else shared, 500), range(8)))


def fork():
    inherited = connect()
    work(inherited)

    def family(depth):
        work(inherited)
        work(connect(), 100)
        if depth:
            in_child(lambda: family(depth - 1))
            work(inherited, 100)

    in_child(lambda: family(2))
    work(inherited)


def fork_while_busy():
    # A fork could catch SQLite holding the lock on its memory statistics, and hang the child there.
    sqlite, config_memstatus = ctypes.CDLL(_sqlite3.__file__), 9
    assert (sqlite.sqlite3_shutdown(), sqlite.sqlite3_config(config_memstatus, 0), sqlite.sqlite3_initialize()) == (0, 0, 0)
    db, stop = connect(), threading.Event()

    def churn():
        own = connect()
        while not stop.is_set():
            work(own, 1000)

    busy = threading.Thread(target=churn, daemon=True)
    busy.start()
    for _ in range(10):
        in_child(lambda: work(db, 2000))
    stop.set()
    busy.join()


def pool_task(_):
    work(connect())
    return os.getpid()


def process_pool():
    work(connect())
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert os.getpid() not in pool.map(pool_task, range(4))


def fork_without_the_file():
    global library
    library = shutil.copy(library, "./renamed.so")
    db = connect()
    os.remove(library)
    in_child(lambda: work(db))


def fork_with_descriptors_closed():
    db = connect()

    def fails_at_once():
        os.closerange(3, 1024)
        try:
            work(db)
        except sqlite3.OperationalError as error:
            assert "forked process" in str(error), error
        else:
            raise AssertionError("no error")

    in_child(fails_at_once)


def forked_thread_ends():
    """A thread that has called Go forks, and then ends in the child."""
    db, statuses = connect(), []

    def work_once_alone():
        while "State:\tZ" not in Path("/proc/self/status").read_text():
            time.sleep(0.01)
        exit_after(lambda: work(db, 10))

    def fork_and_return():
        work(db, 10)
        if pid := os.fork():
            statuses.append(os.waitpid(pid, 0)[1])
        else:
            signal.alarm(60)
            threading.Thread(target=work_once_alone).start()

    forker = threading.Thread(target=fork_and_return)
    forker.start()
    forker.join()
    assert statuses == [0], statuses


def file_limit():
    def unchanged_by_work(soft):
        limit = (soft, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
        resource.setrlimit(resource.RLIMIT_NOFILE, limit)
        work(connect(), 10)
        assert resource.getrlimit(resource.RLIMIT_NOFILE) == limit, resource.getrlimit(resource.RLIMIT_NOFILE)

    unchanged_by_work(256)
    unchanged_by_work(300)
    in_child(lambda: unchanged_by_work(200))  # which starts another runtime


def signals():
    def dispositions():
        with open("/proc/self/status") as status:
            masks = {line[:6]: int(line[7:], 16) for line in status if line[:6] in ("SigBlk", "SigIgn")}
        return {name: mask & 0x7FFFFFFF for name, mask in masks.items()}

    caught = []
    watched = [signal.SIGINT, signal.SIGTERM, signal.SIGURG, signal.SIGUSR1]
    for number in watched:
        signal.signal(number, lambda number, _: caught.append(number))
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])
    before = dispositions()
    db = connect()
    work(db)
    assert dispositions() == before, (before, dispositions())

    caught.clear()
    for number in watched:
        signal.raise_signal(number)
    assert set(caught) == set(watched), caught

    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])
    os.kill(os.getpid(), signal.SIGHUP)  # fatal if one of Go's threads takes it
    time.sleep(0.05)
    assert signal.sigwait([signal.SIGHUP]) == signal.SIGHUP


def late_c_handler():
    db = connect()
    handler = ctypes.CDLL(os.path.abspath("handler.so"))
    handler.install()
    signal.setitimer(signal.ITIMER_REAL, 0.0002, 0.0002)
    work(db, 20000)
    signal.setitimer(signal.ITIMER_REAL, 0)
    assert ctypes.c_int.in_dll(handler, "calls").value > 0


globals()[scenario]()
