"""A shop's week of orders, and the batch count that the pipeline must come to."""

import heapq
import itertools
import random
from collections import defaultdict
from decimal import Decimal

SECOND, MINUTE, HOUR, DAY = 1000, 60_000, 3_600_000, 86_400_000
START = 1_772_409_600_000  # 2026-03-02
PARTITIONS = 4
FRAUD = "load-test"


def at(day, hour=0):
    return START + (day - 1) * DAY + int(hour * HOUR)


RENAMED_FROM = at(3, 8)


def schema(amount):
    time = {"type": "long", "logicalType": "timestamp-millis"}
    texts = ["event_id", "type", "tenant", "currency", "user_id"]
    fields = [{"name": name, "type": "string"} for name in texts]
    fields += [{"name": "event_time", "type": time}, {"name": amount, "type": ["null", "long"]}]
    return {"type": "record", "name": f"shop.{amount}", "fields": fields}


class Traffic:
    """One event a second. It notes what must count as it makes them, without Tidemark's rules."""

    def __init__(self, seed):
        self.draws = random.Random(seed)
        self.made_until = START
        self.on_the_way = []
        self.numbers = itertools.count()
        self.counted = defaultdict(list)

    def arrivals_until(self, time):
        """Yields (arrival, partition, order). The order is None for a broken message."""
        while self.made_until < min(time, at(8)):
            self.make(self.made_until + self.draws.randrange(SECOND))
            self.made_until += SECOND
        while self.on_the_way and self.on_the_way[0][0] < time:
            arrival, _, partition, order = heapq.heappop(self.on_the_way)
            yield arrival, partition, order

    def batch_count(self):
        """Count, sum, largest, buyers and refunds, by window start, tenant and currency."""
        results = {}
        for key, sales in self.counted.items():
            nets = [Decimal(cents) / 100 for cents, _ in sales]
            buyers = len({user for _, user in sales})
            results[key] = (len(nets), sum(nets), max(nets), buyers, sum(net < 0 for net in nets))
        return results

    def make(self, time):
        draws = self.draws
        partition = draws.randrange(PARTITIONS)
        is_renamed = time >= RENAMED_FROM and draws.random() < 0.3
        amount = "amount_cents" if is_renamed else "total_cents"
        cents = draws.randrange(1, 90_000)
        order = {
            "event_id": f"o{next(self.numbers)}",
            "event_time": time,
            "type": draws.choices(["view", "paid", "refunded"], [30, 65, 5])[0],
            "tenant": draws.choice(["alder", "birch", "cedar", "zoë"]),
            "currency": draws.choice(["EUR", "USD"]),
            "user_id": f"u{draws.randrange(60)}",
            amount: cents,
        }
        arrival = self.arrival_of(time, partition)
        counts = False
        luck = draws.random()
        if order["type"] == "view" or luck < 0.0002:
            order[amount] = None
        elif at(4, 5) <= time < at(4, 6) and luck < 0.05:  # a clock that is a century fast
            order["event_time"] += 36_500 * DAY
        elif at(4, 7) <= time < at(4, 9) and luck < 0.05:
            order["user_id"] = FRAUD
        elif at(2, 12) <= time < at(2, 13) and luck < 0.05:  # past retention
            arrival += 4 * DAY
        else:
            counts = True
            if at(4, 12) <= time < at(4, 14) and luck < 0.05:  # a forgotten till, past the cutoff
                arrival = at(5, 20)
        if counts:
            key = (time - time % (5 * MINUTE), order["tenant"], order["currency"])
            sign = -1 if order["type"] == "refunded" else 1
            self.counted[key].append((sign * cents, order["user_id"]))

        self.send(arrival, partition, order)
        is_storm = at(4, 2) <= time < at(4, 4)
        for _ in range(3 if is_storm else draws.random() < 0.02):
            arrival += draws.randrange(SECOND, HOUR)
            # Which copy of a renamed order is read first depends on when the pipeline is mended.
            # Past the cutoff, only a copy with the same time is recognised.
            change = {}
            if counts and not is_renamed and arrival - time < DAY:
                change = draws.choice([{}, {"event_time": arrival}, {amount: cents + 1}])
            self.send(arrival, partition, order | change)
        if draws.random() < 0.0002:
            self.send(arrival, partition, None)

    def arrival_of(self, time, partition):
        longest = self.draws.choices([2 * SECOND, 20 * MINUTE, 3 * HOUR], [95.5, 4, 0.5])[0]
        arrival = time + self.draws.randrange(longest)
        if partition == 3 and at(1, 10) <= arrival < at(1, 14):  # a stalled partition
            return at(1, 14)
        if at(2, 6) <= time < at(2, 9) and self.draws.random() < 0.4:  # phones are offline
            return at(2, 10)
        return arrival

    def send(self, arrival, partition, order):
        heapq.heappush(self.on_the_way, (arrival, next(self.numbers), partition, order))
