"""The processes of one pipeline as a team would run it, and what each of its outputs holds."""

import csv
import json
import os
import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from datetime import datetime
from decimal import Decimal
from pathlib import Path

from confluent_kafka import Consumer, KafkaError, TopicPartition

ROOT = Path(__file__).resolve().parents[2]
EXPIRING = "'journal', 'journal_blocks', 'journal_times', 'id_log', 'id_buckets', 'id_prefixes'"


def output_of(*words, **options):
    return subprocess.run(words, check=True, text=True, stdout=subprocess.PIPE, **options).stdout


def script(name, *words):
    return output_of(ROOT / "scripts" / name, *words).strip()


def wait_until(what, holds, seconds=120):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, f"It never came to this: {what}."
        time.sleep(0.5)


def result_of(row):
    start = int(datetime.fromisoformat(row["window_start"]).timestamp() * 1000)
    key, measures = row.get("key", row), row.get("measures", row)
    values = [row["count"], row["sum"], *(measures[m] for m in ["largest", "buyers", "refunds"])]
    return (start, key["tenant"], key["currency"]), tuple(Decimal(v or 0) for v in values)


def results_of(rows):
    """Without those that a decision has emptied."""
    return {key: values for key, values in map(result_of, rows) if values[0] != 0}


class Deployment:
    def __init__(self, built, work):
        self.bin, self.work, self.store = built / "bin", work, work / "shop.db"
        self.users = work / "users.toml"
        self.port = script("free-port", "27878")
        self.url = f"http://127.0.0.1:{self.port}/shop"
        self.processes = {}
        add = [self.bin / "tidemark", "user", "add", "--role", "approver", "--users", self.users]
        self.tokens = {name: output_of(*add, name).strip() for name in ["first", "second"]}

    def environment(self, user="first"):
        return os.environ | {
            "TIDEMARK_TOKEN": self.tokens[user],
            "TIDEMARK_WEEK_URL": self.url,
            "QT_QPA_PLATFORM": "offscreen",
            "XDG_CONFIG_HOME": str(self.work),
        }

    def start(self, name):
        tidemark, pipeline = self.bin / "tidemark", Path(__file__).with_name("shop.toml")
        words = {
            "engine": [tidemark, "run", pipeline, "--store", self.store, "--log-level", "info"],
            "server": [tidemark, "serve", self.store, "--users", self.users, "--listen", self.port],
            "console": [self.bin / "tidemark-console", self.url],
        }[name]
        with open(self.work / f"{name}.log", "a") as log:
            process = subprocess.Popen(words, stdout=log, stderr=log, env=self.environment())
        self.processes[name] = process
        if name == "server":
            wait_until("the server answers", lambda: self.attempt("status").returncode == 0)

    def restart(self, name):
        self.processes[name].kill()
        self.processes[name].wait()
        self.start(name)

    def stop(self):
        for process in self.processes.values():
            process.kill()
            process.wait()

    def check_running(self):
        for name, process in self.processes.items():
            assert process.poll() is None, f"The {name} has stopped. See {name}.log."

    def signal_server(self, name, number=signal.SIGKILL):
        os.kill(int((self.work / name / "pid").read_text()), number)

    def attempt(self, *words, user="first"):
        words = [self.bin / "tidemark", *words, "--store", self.url, "--format", "json"]
        return subprocess.run(words, text=True, capture_output=True, env=self.environment(user))

    def rows(self, *words, user="first"):
        outcome = self.attempt(*words, user=user)
        assert outcome.returncode == 0, f"{words}: {outcome.stderr}{outcome.stdout[:2000]}"
        return [json.loads(line) for line in outcome.stdout.splitlines()]

    def status(self):
        return self.rows("status")[0]

    def wait_for_problem(self, condition):
        def conditions():
            return [problem["condition"] for problem in self.status()["problems"]]

        wait_until(condition, lambda: condition in conditions())

    def in_console(self, step, user="first"):
        """Does one step of tests/ui/shell/bad_week_test.cpp."""
        words = ["--gtest_also_run_disabled_tests", f"--gtest_filter=BadWeek.DISABLED_{step}"]
        with open(self.work / "operator.log", "a") as log:
            options = {"stdout": log, "stderr": log, "env": self.environment(user)}
            subprocess.run([self.bin / "ui_tests", *words], check=True, **options)

    def megabytes(self):
        sizes = {}
        for name, process in self.processes.items():
            pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
            sizes[name] = pages * os.sysconf("SC_PAGE_SIZE")
        sizes["write-ahead log"] = Path(f"{self.store}-wal").stat().st_size
        with closing(sqlite3.connect(f"file:{self.store}?mode=ro", uri=True)) as db:
            sizes["raw records and ids"], sizes["kept for good"] = db.execute(
                f"SELECT sum(pgsize) FILTER (WHERE expires), sum(pgsize) FILTER (WHERE NOT expires)"
                f" FROM (SELECT pgsize, tbl_name IN ({EXPIRING}, 'sightings') AS expires"
                f" FROM dbstat('main', 1) JOIN sqlite_schema USING (name))"
            ).fetchone()
        return {name: round(size / 1e6, 1) for name, size in sizes.items()}

    def in_store(self):
        return results_of(self.rows("results"))

    def in_table(self):
        table = output_of("psql", "--csv", "-c", "TABLE totals", os.environ["DATABASE_URL"])
        return results_of(csv.DictReader(table.splitlines()))

    def in_topic(self):
        latest, seen = {}, {}
        for message in self.messages("totals"):
            row = json.loads(message.value())
            version = (row["generation"], row["revision"])
            assert seen.setdefault((message.key(), version), row) == row, f"Two values: {row}"
            if message.key() not in latest or version > latest[message.key()][0]:
                latest[message.key()] = (version, row)
        return results_of(row for _, row in latest.values())

    def messages(self, topic):
        settings = {"bootstrap.servers": os.environ["BROKERS"], "group.id": "week"}
        settings |= {"enable.partition.eof": True, "enable.auto.commit": False}
        with closing(Consumer(settings)) as consumer:
            unread = set(consumer.list_topics(topic, 30).topics[topic].partitions)
            consumer.assign([TopicPartition(topic, partition, 0) for partition in unread])
            while unread:
                message = consumer.poll(60)
                if not message.error():
                    yield message
                elif message.error().code() == KafkaError._PARTITION_EOF:
                    unread.discard(message.partition())
