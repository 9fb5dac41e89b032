// Writes the benchmark's workload to standard output: order traffic in arrival order. Ten million
// records are three hours on 8 partitions and 200 keys, and more make a longer recording.

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <protozero/pbf_writer.hpp>
#include <protozero/varint.hpp>

#include <array>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <numbers>
#include <queue>

#include "engine/base/error.h"
#include "engine/base/time.h"

namespace tidemark::bench {
namespace {

using namespace std::chrono_literals;

constexpr Time kStart = fromMillis(1'772'445'600'000);  // 2026-03-02T10:00:00Z
constexpr std::array<std::string_view, 4> kRegions{"eu-west", "us-east", "us-west", "ap-south"};
constexpr Duration kSurelyClosed = 40min;  // under the default pipeline
constexpr Duration kLongestDelay = 2h;

enum class Flood : std::uint8_t { None, Late, Invalid, Duplicates };
enum class Format : std::uint8_t { Json, Keyed, Csv, Avro, Protobuf };

struct Settings {
  std::int64_t records = 10'000'000;
  std::int64_t first = 0;
  std::int64_t rate = 926;
  std::int64_t tenants = 50;
  std::int64_t partitions = 8;
  double hotShare = 0;
  std::uint64_t seed = 1;
  Flood flood = Flood::None;
  Format format = Format::Json;
};

// SplitMix64. It costs nothing to seed, so each order has its own, and a copy of an order can be
// made again from its number instead of being kept.
class Draws {
 public:
  explicit Draws(std::uint64_t seed) : state_(mixed(seed)) {}

  std::uint64_t bits() { return mixed(state_ += 0x9E3779B97F4A7C15); }
  double unit() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  std::int64_t below(std::int64_t limit) { return scaled(limit, unit()); }
  Duration between(Duration low, Duration high) {
    return low + Duration(below((high - low).count()));
  }
  Duration exponential(Duration mean) {
    return Duration(scaled(mean.count(), -std::log(1 - unit())));
  }
  std::int64_t favouringLow(std::int64_t limit) { return scaled(limit, std::pow(unit(), 2)); }
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - unit()));
    return radius * std::cos(2 * std::numbers::pi * unit());
  }

 private:
  static std::uint64_t mixed(std::uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ (bits >> 27)) * 0x94D049BB133111EB;
    return bits ^ (bits >> 31);
  }
  static std::int64_t scaled(std::int64_t whole, double factor) {
    return static_cast<std::int64_t>(static_cast<double>(whole) * factor);
  }

  std::uint64_t state_;
};

struct Order {
  std::array<std::uint64_t, 2> id{};
  Time placedAt;
  std::int64_t tenant = 0;
  std::string_view region = kRegions[0];
  std::int64_t user = 0;
  std::int64_t cents = 0;
  std::int64_t partition = 0;
  bool amountLost = false;
};

// Record number n is order number n, unless it is a copy of an earlier one.
class Workload {
 public:
  explicit Workload(const Settings& settings) : settings_(settings), draws_(~settings.seed) {}

  [[nodiscard]] Time arrivalOf(std::int64_t number) const {
    return kStart + Duration(number * 1000 / settings_.rate);
  }

  // Call it for each number in turn.
  Order record(std::int64_t number) {
    if (settings_.flood == Flood::Duplicates) return order(originalInFlood(number));
    const Time now = arrivalOf(number);
    if (!retries_.empty() && retries_.top().first <= now) {
      const std::int64_t original = retries_.top().second;
      retries_.pop();
      return order(original);
    }
    if (draws_.unit() < 0.02) {
      retries_.emplace(now + draws_.exponential(draws_.unit() < 0.9 ? 20s : 40min), number);
    }
    return order(number);
  }

 private:
  using Retry = std::pair<Time, std::int64_t>;

  // Most orders take a second, 4% take minutes, and 0.5% were offline for up to two hours.
  static Duration ordinaryDelay(Draws& draws) {
    const double draw = draws.unit();
    if (draw < 0.955) return draws.exponential(1s);
    if (draw < 0.995) return draws.exponential(4min);
    return draws.between(30min, kLongestDelay);
  }

  // Once windows have closed, each odd record repeats an even one of theirs.
  std::int64_t originalInFlood(std::int64_t number) {
    const Duration elapsed = arrivalOf(number) - kStart;
    if (number % 2 == 0 || elapsed <= kSurelyClosed) return number;
    const Duration ago = draws_.between(kSurelyClosed, std::min(elapsed, kLongestDelay));
    return (number - ago.count() * settings_.rate / 1000) / 2 * 2;
  }

  [[nodiscard]] Order order(std::int64_t number) const {
    Draws draws((settings_.seed << 40) + number);
    const Flood flood = number % 2 == 1 ? settings_.flood : Flood::None;
    Order made{.id = {draws.bits(), draws.bits()}, .amountLost = flood == Flood::Invalid};
    made.placedAt =
        arrivalOf(number) -
        (flood == Flood::Late ? draws.between(kSurelyClosed, kLongestDelay) : ordinaryDelay(draws));
    if (draws.unit() >= settings_.hotShare) {
      made.tenant = draws.favouringLow(settings_.tenants);
      made.region = kRegions[draws.below(kRegions.size())];
    }
    made.user = draws.below(1 << 19);
    made.cents = static_cast<std::int64_t>(std::exp(8 + draws.normal())) + 1;
    made.partition = draws.below(settings_.partitions);
    return made;
  }

  Settings settings_;
  Draws draws_;
  std::priority_queue<Retry, std::vector<Retry>, std::greater<>> retries_;
};

// Shares the cores with the program that it feeds, so it spells numbers out by hand.
class Printer {
 public:
  explicit Printer(Format format) : format_(format) {
    if (format == Format::Csv) {
      put("event_id,event_time,tenant,region,user_id,amount,schema_version,partition,"
          "arrival_time\n");
    }
  }
  Printer(const Printer&) = delete;
  Printer& operator=(const Printer&) = delete;

  [[gnu::flatten]] void print(const Order& order, Time arrival) {
    if (format_ != Format::Json && format_ != Format::Csv) {
      put("t-").putNumber(order.tenant, 3).put(",").put(order.region).put("\t");
    }
    format_ == Format::Avro || format_ == Format::Protobuf ? printBinary(order, arrival)
                                                           : printText(order, arrival);
    if (end_ - buffer_.data() > kBufferBytes - kLongestLine) flush();
  }

  void flush() {
    const std::size_t size = end_ - buffer_.data();
    if (std::fwrite(buffer_.data(), 1, size, stdout) != size) {
      throw Error("Cannot write the workload: {}.", std::generic_category().message(errno));
    }
    end_ = buffer_.data();
  }

 private:
  static constexpr std::ptrdiff_t kBufferBytes = 1 << 16;
  static constexpr std::ptrdiff_t kLongestLine = 512;

  void printText(const Order& order, Time arrival) {
    putEither("", R"({"event_id":")").putId(order.id);
    putEither(",", R"(","event_time":")").putTime(order.placedAt);
    putEither(",", R"(","tenant":")").put("t-").putNumber(order.tenant, 3);
    putEither(",", R"(","region":")").put(order.region);
    putEither(",", R"(","user_id":")").put("u-").putNumber(order.user, 6);
    putEither(",", R"(","amount":)");
    if (order.amountLost) {
      putEither("n/a", R"("n/a")");
    } else {
      putNumber(order.cents / 100, 1).put(".").putNumber(order.cents % 100, 2);
    }
    putEither(",1,", R"(,"schema_version":1,"partition":)").putNumber(order.partition, 1);
    putEither(",", R"(,"arrival_time":")").putTime(arrival).putEither("\n", "\"}\n");
  }

  // By the schemas in bench/schemas. No order holds the bytes that end each.
  void printBinary(const Order& order, Time arrival) {
    char* const start = end_;
    const std::string id(start, putId(order.id).end_);
    const std::string tenant = fmt::format("t-{:03}", order.tenant);
    const std::string user = fmt::format("u-{:06}", order.user);
    end_ = start;
    std::string bytes;
    if (format_ == Format::Avro) {
      const auto number = [&](std::int64_t value) {
        protozero::add_varint_to_buffer(&bytes, protozero::encode_zigzag64(value));
      };
      const auto text = [&](std::string_view value) {
        number(std::ssize(value));
        bytes += value;
      };
      text(id);
      number(toMillis(order.placedAt));
      for (const std::string_view value :
           {std::string_view(tenant), order.region, std::string_view(user)})
        text(value);
      number(4);
      for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(order.cents >> shift);
      for (const std::int64_t value : {std::int64_t{1}, order.partition, toMillis(arrival)})
        number(value);
    } else {
      protozero::pbf_writer message(bytes);
      const auto pair = [&](int field, int first, std::int64_t whole, std::int64_t nanos) {
        protozero::pbf_writer inner(message, field);
        inner.add_int64(first, whole);
        inner.add_int64(first + 1, nanos);
      };
      const auto time = [&](int field, Time at) {
        pair(field, 1, toMillis(at) / 1000, toMillis(at) % 1000 * 1'000'000);
      };
      message.add_string(1, id);
      time(2, order.placedAt);
      message.add_string(3, tenant);
      message.add_string(4, std::string(order.region));
      message.add_string(5, user);
      pair(6, 2, order.cents / 100, order.cents % 100 * 10'000'000);
      message.add_int32(7, 1);
      message.add_int64(8, order.partition);
      time(9, arrival);
    }
    put(bytes).put("<END OF ORDER>");
  }

  Printer& put(std::string_view text) {
    std::memcpy(std::exchange(end_, end_ + text.size()), text.data(), text.size());
    return *this;
  }

  Printer& putEither(std::string_view csv, std::string_view json) {
    return format_ == Format::Csv ? put(csv) : put(json);
  }

  Printer& putNumber(std::int64_t number, std::size_t leastDigits) {
    const fmt::format_int digits(number);
    for (std::size_t size = digits.size(); size < leastDigits; ++size) *end_++ = '0';
    for (const char digit : std::string_view(digits.data(), digits.size())) *end_++ = digit;
    return *this;
  }

  Printer& putHex(std::uint64_t bits, int digits) {
    char* const start = std::exchange(end_, end_ + digits);
    for (int at = 0; at < digits; ++at, bits >>= 4) start[at] = "0123456789abcdef"[bits & 15];
    return *this;
  }

  Printer& putId(std::array<std::uint64_t, 2> id) {
    putHex(id[0], 8).put("-").putHex(id[0] >> 32, 4).put("-").putHex(id[0] >> 48, 4).put("-");
    return putHex(id[1], 4).put("-").putHex(id[1] >> 16, 12);
  }

  Printer& putTime(Time time) {
    const Time start = alignDown(time, 1min);
    auto& [minute, text] = minutes_[toMillis(start) / 60'000 % minutes_.size()];
    if (std::exchange(minute, start) != start) {
      text = formatIso(start);
      text.resize(text.rfind(':') + 1);
    }
    const std::int64_t millis = (time - start).count();
    return put(text).putNumber(millis / 1000, 2).put(".").putNumber(millis % 1000, 3).put("Z");
  }

  Format format_;
  std::array<char, kBufferBytes> buffer_{};
  char* end_ = buffer_.data();
  std::array<std::pair<Time, std::string>, 256> minutes_;  // recent ones, as 2026-03-02T10:00:
};

template <class Choice>
void addChoice(CLI::App& command, const std::string& name, const std::string& help, Choice& chosen,
               const std::map<std::string, Choice>& choices) {
  const auto choose = [&chosen, choices](const std::string& word) { chosen = choices.at(word); };
  command.add_option_function<std::string>(name, choose, help)->check(CLI::IsMember(choices));
}

void describe(CLI::App& command, Settings& settings) {
  const CLI::Range count(std::int64_t{1}, std::int64_t{1'000'000'000'000});
  command.add_option("--records", settings.records, "How many")->check(count);
  command
      .add_option("--first", settings.first,
                  "The number of the first, to go on from an earlier run")
      ->check(CLI::NonNegativeNumber);
  command.add_option("--rate", settings.rate, "Records a second of traffic")->check(count);
  command.add_option("--tenants", settings.tenants, "Each sells in four regions")->check(count);
  command.add_option("--partitions", settings.partitions, "How many")->check(count);
  command.add_option("--hot-share", settings.hotShare, "The share of the traffic that one key has")
      ->check(CLI::Range(0.0, 1.0));
  command.add_option("--seed", settings.seed, "The same seed gives the same records");
  addChoice(
      command, "--flood", "What every other record is", settings.flood,
      {{"late", Flood::Late}, {"invalid", Flood::Invalid}, {"duplicates", Flood::Duplicates}});
  addChoice(command, "--format", "keyed, avro and protobuf have a Kafka key and a tab first",
            settings.format,
            {{"json", Format::Json},
             {"keyed", Format::Keyed},
             {"csv", Format::Csv},
             {"avro", Format::Avro},
             {"protobuf", Format::Protobuf}});
}

int run(int argc, char** argv) {
  CLI::App command("Writes the benchmark's order traffic to standard output.");
  Settings settings;
  describe(command, settings);
  CLI11_PARSE(command, argc, argv);
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  Workload workload(settings);
  Printer printer(settings.format);
  for (std::int64_t number = settings.first; number < settings.first + settings.records; ++number) {
    printer.print(workload.record(number), workload.arrivalOf(number));
  }
  printer.flush();
  return 0;
}

}  // namespace
}  // namespace tidemark::bench

int main(int argc, char** argv) {
  try {
    return tidemark::bench::run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "bench_workload: %s\n", error.what());
    return 1;
  }
}
