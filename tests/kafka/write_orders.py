"""Writes the same seeded orders in several formats, with other people's writers.

    write_orders.py json|avro|protobuf BROKERS TOPIC REGISTRY_URL
    write_orders.py null|deflate|snappy|zstandard FILE

On a topic, the second half has a later schema, and each schema refers to another.
"""

import json
import random
import subprocess
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import fastavro
from confluent_kafka import Producer
from confluent_kafka.schema_registry import Schema, SchemaReference, SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from google.type import money_pb2

COUNT = 400
START = datetime(2026, 3, 2, 10, tzinfo=UTC)
REGIONS = ["EU", "US"]
SHOP = {
    "type": "record",
    "name": "shop.Shop",
    "fields": [
        {"name": "tenant", "type": "string"},
        {"name": "region", "type": {"type": "enum", "name": "Region", "symbols": REGIONS}},
    ],
}
SHOP_PROTO = """syntax = "proto3"; package shop;
enum Region { EU = 0; US = 1; }
message Shop { string tenant = 1; Region region = 2; }"""
ORDER_PROTO = """syntax = "proto3"; package shop;
import "shop.proto"; import "google/protobuf/timestamp.proto"; import "google/type/money.proto";
message Refund { string event_id = 1; }
message Order {
  string event_id = 1; google.protobuf.Timestamp event_time = 2; Shop shop = 3;
  google.type.Money amount = 4; LATER
}"""


def orders():
    """With copies, late ones, and some that have no amount."""
    draws = random.Random(7)
    made = []
    for number in range(COUNT):
        arrival = START + timedelta(seconds=20 * number)
        delay = timedelta(milliseconds=draws.choice([900] * 8 + [600_123, 3_000_000]))
        order = {
            "event_id": f"o{number}",
            "event_time": arrival - delay,
            "shop": {"tenant": draws.choice(["acme", "zoë"]), "region": draws.choice(REGIONS)},
            "amount": None if number % 50 == 9 else Decimal(draws.randrange(-500, 90_000)) / 100,
            "tags": {"app": "ios"},
        }
        made.append((made[-3][0] if number % 40 == 17 else order, arrival))
    return made


def avro_schema(is_later, shop="shop.Shop"):
    unit = "timestamp-micros" if is_later else "timestamp-millis"
    decimal = {"type": "bytes", "logicalType": "decimal", "precision": 12, "scale": 2}
    fields = [
        {"name": "event_id", "type": "string"},
        {"name": "event_time", "type": {"type": "long", "logicalType": unit}},
        {"name": "shop", "type": shop},
        {"name": "amount", "type": ["null", decimal]},
    ]
    if is_later:
        fields.insert(1, {"name": "tags", "type": {"type": "map", "values": "string"}})
    return {"type": "record", "name": "shop.Order", "fields": fields}


def json_writer(_registry, _is_later):
    return lambda order, _context: json.dumps(order, default=str)


def avro_writer(registry, is_later):
    version = registry.register_schema_full_response("shop", Schema(json.dumps(SHOP), "AVRO"))
    reference = SchemaReference("shop.Shop", "shop", version.version or 1)
    schema = Schema(json.dumps(avro_schema(is_later)), "AVRO", [reference])
    return AvroSerializer(registry, schema)


def protobuf_class(is_later):
    with tempfile.TemporaryDirectory() as folder:
        later = "map<string, string> tags = 5;" if is_later else ""
        Path(folder, "shop.proto").write_text(SHOP_PROTO)
        Path(folder, "order.proto").write_text(ORDER_PROTO.replace("LATER", later))
        packages = Path(money_pb2.__file__).parents[2]
        options = ["-I.", f"-I{packages}", "--include_imports", "--descriptor_set_out=set"]
        subprocess.run(["protoc", *options, "order.proto"], cwd=folder, check=True)
        files = descriptor_pb2.FileDescriptorSet.FromString(Path(folder, "set").read_bytes())
    pool = descriptor_pool.DescriptorPool()
    for file in files.file:
        pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("shop.Order"))


def protobuf_writer(registry, is_later):
    order_class = protobuf_class(is_later)
    serializer = ProtobufSerializer(order_class, registry)

    def write(order, context):
        message = order_class(event_id=order["event_id"], shop=order["shop"])
        message.event_time.FromDatetime(order["event_time"])
        if (amount := order["amount"]) is not None:
            message.amount.units, message.amount.nanos = int(amount), int(amount % 1 * 10**9)
        if is_later:
            message.tags.update(order["tags"])
        return serializer(message, context)

    return write


def fill_topic(form, brokers, topic, url):
    make = {"json": json_writer, "avro": avro_writer, "protobuf": protobuf_writer}[form]
    registry = SchemaRegistryClient({"url": url})
    writers = [make(registry, False), make(registry, True)]
    context = SerializationContext(topic, MessageField.VALUE)
    producer = Producer({"bootstrap.servers": brokers, "enable.idempotence": True})
    for number, (order, arrival) in enumerate(orders()):
        value = writers[number >= COUNT // 2](order, context)
        producer.produce(topic, value, partition=0, timestamp=int(arrival.timestamp() * 1000))
    if producer.flush(60) > 0:
        sys.exit("Not every order was sent.")


def write_file(codec, name):
    schema = avro_schema(True, SHOP)
    arrival = {"name": "arrival_time", "type": {"type": "long", "logicalType": "timestamp-millis"}}
    schema["fields"].append(arrival)
    records = [order | {"arrival_time": arrived} for order, arrived in orders()]
    with open(name, "wb") as file:
        fastavro.writer(file, schema, records, codec=codec, sync_interval=2000)


if __name__ == "__main__":
    (write_file if len(sys.argv) == 3 else fill_topic)(*sys.argv[1:])
