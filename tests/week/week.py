"""What goes wrong in the week, what the operators do, and what must hold at its end."""

import json
import os
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from confluent_kafka import Producer
from confluent_kafka.admin import AdminClient, NewTopic
from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from deployment import Deployment, script, wait_until
from traffic import FRAUD, MINUTE, PARTITIONS, SECOND, START, Traffic, at, schema

WHY = ("--why", "a bad week")


class Shop:
    def __init__(self, seed):
        self.traffic, self.now, self.sent, self.failures = Traffic(seed), START, 0, []
        cluster = {"bootstrap.servers": os.environ["BROKERS"], "log_level": 0}
        admin = AdminClient(cluster)
        topic = NewTopic("shop", PARTITIONS, config={"retention.ms": "-1"})
        admin.create_topics([topic])["shop"].result()
        self.producer = Producer(cluster | {"enable.idempotence": True})
        registry = SchemaRegistryClient({"url": os.environ["REGISTRY_URL"]})
        self.context = SerializationContext("shop", MessageField.VALUE)
        self.writers = {}
        for amount in ["total_cents", "amount_cents"]:
            self.writers[amount] = AvroSerializer(registry, json.dumps(schema(amount)))
            # Registered now, so that the shop can go on without the registry.
            blank = {field["name"]: "" for field in schema(amount)["fields"]}
            self.write(blank | {"event_time": 0, amount: 0})

    def write(self, order):
        if order is None:
            return b"\xff not Avro"
        amount = "total_cents" if "total_cents" in order else "amount_cents"
        return self.writers[amount](order, self.context)

    def send_for(self, span):
        began = time.monotonic()
        self.now += span
        for arrival, partition, order in self.traffic.arrivals_until(self.now):
            place = {"partition": partition, "timestamp": arrival}
            self.producer.produce("shop", self.write(order), on_delivery=self.note, **place)
            self.sent += 1
        self.producer.poll(0)
        time.sleep(max(0, began + 0.1 - time.monotonic()))

    def note(self, failure, _message):
        if failure:
            self.failures.append(failure)


class Week:
    def __init__(self, team, shop):
        self.team, self.shop, self.sizes = team, shop, {}

    def until(self, day, hour=0):
        while self.shop.now < at(day, hour):
            self.shop.send_for(min(6 * MINUTE, at(day, hour) - self.shop.now))
            self.team.check_running()

    def meanwhile(self, work, *arguments):
        """Orders go on coming while people work, though in nearly real time."""
        with ThreadPoolExecutor(1) as pool:
            job = pool.submit(work, *arguments)
            while not job.done():
                self.shop.send_for(SECOND)
            return job.result()

    def catch_up(self):
        sent = self.shop.sent
        wait_until("all is read", lambda: self.team.status()["read"] >= sent)

    def decide(self, *words):
        self.catch_up()
        receipts = self.team.rows(*words, *WHY)
        for request in self.team.rows("requests", "list"):
            if request["status"] == "open":
                self.team.rows("requests", "approve", str(request["id"]), *WHY, user="second")
        return receipts

    def in_console(self, *step):
        self.catch_up()
        self.team.in_console(*step)

    def end_day(self, day):
        self.until(day + 1)
        self.meanwhile(self.decide, "cutoff", "approve", "--all")
        self.sizes[day] = self.team.megabytes()
        print(f"Day {day}: {self.shop.sent} records sent. In MB: {self.sizes[day]}", flush=True)

    def live(self):
        team, until, meanwhile = self.team, self.until, self.meanwhile
        until(1, 1)
        team.start("engine")
        wait_until("there is a store", team.store.exists)
        team.start("server")
        team.start("console")
        until(1, 12)
        team.restart("engine")  # while a partition is stalled
        self.end_day(1)

        meanwhile(self.decide, "set", "recompute.schedule=hold")
        until(2, 11)
        meanwhile(self.in_console, "ApprovesWhatCameTooLate")
        approval = [row for row in team.rows("audit") if row["action"] == "approve"][-1]
        meanwhile(self.decide, "undo", str(approval["id"]))
        team.restart("engine")
        team.restart("server")
        meanwhile(self.decide, "quarantine", "reopen", "--reason", "too_late")
        meanwhile(self.decide, "set", "recompute.schedule=run")
        until(2, 14)
        team.signal_server("kafka")
        until(2, 20)
        team.wait_for_problem("broker_unreachable")
        script("kafka", "start")
        self.shop.producer.flush()
        self.end_day(2)

        until(3, 7)
        team.signal_server("registry", signal.SIGSTOP)
        until(3, 10)  # a producer with a new schema renames the amount
        team.wait_for_problem("registry_unreachable")
        team.restart("engine")
        until(3, 12)
        team.signal_server("registry", signal.SIGCONT)
        team.wait_for_problem("invalid_input")
        mended = "computed.gross=coalesce(total_cents, amount_cents) / 100"
        meanwhile(self.decide, "quarantine", "retry", "--reason", "invalid", "--set", mended)
        meanwhile(self.decide, "quarantine", "retry", "--reason", "invalid")
        script("postgres", "stop", "--keep")
        until(3, 20)
        team.wait_for_problem("output_failing")
        team.restart("engine")
        self.end_day(3)

        until(4, 1)
        script("postgres", "start")
        until(4, 3)
        for name in ["engine", "server", "console"]:  # in a storm of retries
            team.restart(name)
        until(4, 15)
        meanwhile(self.decide, "quarantine", "approve", "--reason", "too_late")
        meanwhile(self.decide, "exclude", "--where", f"user_id = '{FRAUD}'")
        self.end_day(4)

        until(5, 22)
        meanwhile(self.in_console, "AsksToChangeSettledResults")
        meanwhile(self.in_console, "ApprovesTheRequest", "second")
        for day in [5, 6, 7]:
            self.end_day(day)

    def settle(self):
        self.shop.send_for(at(9) - self.shop.now)
        assert self.shop.producer.flush(120) == 0 and not self.shop.failures, self.shop.failures
        self.decide("quarantine", "approve", "--reason", "too_late")
        self.decide("cutoff", "approve", "--all")
        reasons = {group["reason"] for group in self.team.rows("quarantine", "summary")}
        assert reasons == {"invalid", "future", "conflict", "expired"}, reasons
        self.decide("quarantine", "reject", "--all")

    def check(self):
        team, expected = self.team, self.shop.traffic.batch_count()
        for output in [team.in_store, team.in_table, team.in_topic]:
            try:
                wait_until(output.__name__, lambda output=output: output() == expected, 30)
            except AssertionError:
                print(*sorted(output().items() ^ expected.items())[:20], sep="\n")
                raise
        status = team.status()
        assert (status["read"], status["pending"]) == (self.shop.sent, 0), status
        letters = {message.key() for message in team.messages("held")}
        assert len(letters) == status["quarantined"], (len(letters), status["quarantined"])
        team.rows("verify")
        team.rows("reconcile")
        team.check_running()
        # Nothing has been restarted since day 4, and retention has been deleting since day 3.
        for name in self.sizes[7].keys() - {"kept for good"}:
            assert self.sizes[7][name] < 1.25 * self.sizes[5][name], f"The {name} still grows."
        print(f"The store, the table and the topic have the {len(expected)} results of the batch.")


def main(built, work, seed):
    team = Deployment(Path(built), Path(work))
    try:
        week = Week(team, Shop(int(seed)))
        week.live()
        week.settle()
        week.check()
    finally:
        team.stop()


if __name__ == "__main__":
    main(*sys.argv[1:])
