// The native methods of Native.java. Texts cross as bytes, since JNI's strings are not UTF-8.

#include <jni.h>

#include "engine/base/error.h"
#include "engine/clock/wall_clock.h"
#include "engine/domain/message_context.h"
#include "engine/flink/java_properties.h"
#include "engine/flink/job_counter.h"
#include "engine/flink/job_decoder.h"

namespace tidemark {
namespace {

struct DecodingSubtask {
  explicit DecodingSubtask(const JobPlan& plan)
      : decoder(plan), topics(plan.pipeline.source.topic) {}

  JobDecoder decoder;
  TopicList topics;
  std::span<const std::string> items;
};

struct CountingSubtask {
  JobCounter counter;
  std::vector<JobCounter::Change> changes;
};

template <class T>
T& fromHandle(jlong handle) {
  return *std::bit_cast<T*>(handle);
}

std::string fromJava(JNIEnv* java, jbyteArray array) {
  if (array == nullptr) return {};
  std::string bytes(java->GetArrayLength(array), '\0');
  java->GetByteArrayRegion(array, 0, static_cast<jsize>(bytes.size()),
                           reinterpret_cast<jbyte*>(bytes.data()));
  return bytes;
}

std::vector<std::optional<std::string>> listFromJava(JNIEnv* java, jobjectArray list) {
  std::vector<std::optional<std::string>> all(list == nullptr ? 0 : java->GetArrayLength(list));
  for (jsize at = 0; std::optional<std::string> & one : all) {
    auto* array = reinterpret_cast<jbyteArray>(java->GetObjectArrayElement(list, at++));
    if (array != nullptr) one = fromJava(java, array);
    java->DeleteLocalRef(array);
  }
  return all;
}

// Null, with an exception pending, if the heap is full.
jbyteArray toJava(JNIEnv* java, std::string_view bytes) {
  const auto size = static_cast<jsize>(bytes.size());
  jbyteArray array = java->NewByteArray(size);
  if (array != nullptr)
    java->SetByteArrayRegion(array, 0, size, reinterpret_cast<const jbyte*>(bytes.data()));
  return array;
}

jlongArray toJava(JNIEnv* java, const std::vector<jlong>& numbers) {
  const auto size = static_cast<jsize>(numbers.size());
  jlongArray array = java->NewLongArray(size);
  if (array != nullptr) java->SetLongArrayRegion(array, 0, size, numbers.data());
  return array;
}

// Each part is its length and its bytes, for a ByteBuffer in the machine's order.
void appendPart(std::string& parts, std::string_view part) {
  const auto size = static_cast<jint>(part.size());
  parts.append(reinterpret_cast<const char*>(&size), sizeof size).append(part);
}

void throwInJava(JNIEnv* java, const char* type, std::string_view message) {
  jclass found = java->FindClass(type);
  if (found == nullptr) return;
  jobject made =
      java->NewObject(found, java->GetMethodID(found, "<init>", "([B)V"), toJava(java, message));
  if (made != nullptr) java->Throw(reinterpret_cast<jthrowable>(made));
}

// An exception must not cross into the JVM.
template <class Work>
std::invoke_result_t<Work> guarded(JNIEnv* java, const Work& work) {
  try {
    return work();
  } catch (const UsageError& error) {
    throwInJava(java, "tidemark/flink/Refusal", error.what());
  } catch (const std::exception& error) {
    throwInJava(java, "tidemark/flink/Failure", error.what());
  }
  return std::invoke_result_t<Work>();
}

std::string settingsOf(const JobPlan& plan) {
  const Pipeline& pipeline = plan.pipeline;
  std::string parts;
  const auto add = [&](std::string_view name, const auto& value) {
    appendPart(parts, name);
    appendPart(parts, fmt::format("{}", value));
  };
  const TopicStart& start = pipeline.source.start;
  add("name", pipeline.name);
  add("source.topic", pipeline.source.topic);
  add("source.start",
      start.time ? std::to_string(toMillis(*start.time)) : (start.latest ? "latest" : "earliest"));
  add("flink.topic", pipeline.flink.topic);
  add("flink.retry_topic", pipeline.flink.retryTopic);
  add("watermark.out_of_orderness", pipeline.watermark.outOfOrderness.count());
  add("watermark.idle_timeout", pipeline.watermark.idleTimeout.count());
  add("lateness.allowed", pipeline.lateness.allowed.count());
  add("fields.remember_ids", pipeline.idsRememberedFor().count());
  add("store.retention", pipeline.retention.value_or(Duration(-1)).count());
  for (const auto& [name, value] : javaPropertiesOf(pipeline.source.cluster))
    add("kafka." + name, value);
  return parts;
}

jbyteArray plan(JNIEnv* java, jclass /*type*/, jbyteArray config, jobjectArray overrides,
                jboolean resumes) {
  return guarded(java, [&] {
    std::vector<std::string> assignments;
    for (const auto& one : listFromJava(java, overrides)) assignments.push_back(one.value_or(""));
    return toJava(java, planJob(fromJava(java, config), assignments, resumes != 0).toBytes());
  });
}

jbyteArray settings(JNIEnv* java, jclass /*type*/, jbyteArray plan) {
  return guarded(
      java, [&] { return toJava(java, settingsOf(JobPlan::fromBytes(fromJava(java, plan)))); });
}

void checkCanGoOn(JNIEnv* java, jclass /*type*/, jbyteArray plan, jlong checkpoint) {
  guarded(java, [&] { checkJobCanGoOn(JobPlan::fromBytes(fromJava(java, plan)), checkpoint); });
}

jlong openDecoder(JNIEnv* java, jclass /*type*/, jbyteArray plan) {
  return guarded(java, [&] {
    const JobPlan read = JobPlan::fromBytes(fromJava(java, plan));
    return std::bit_cast<jlong>(std::make_unique<DecodingSubtask>(read).release());
  });
}

void closeDecoder(JNIEnv* /*java*/, jclass /*type*/, jlong handle) {
  const std::unique_ptr<DecodingSubtask> closing(&fromHandle<DecodingSubtask>(handle));
}

jint decode(JNIEnv* java, jclass /*type*/, jlong handle, jint topic, jint partition, jlong offset,
            jlong timestamp, jbyteArray key, jobjectArray headers, jbyteArray value) {
  return guarded(java, [&] {
    auto& subtask = fromHandle<DecodingSubtask>(handle);
    RawRecord origin{.offset = offset, .partition = subtask.topics.numberOf(topic, partition)};
    if (timestamp >= 0) origin.timestamp = std::min(fromMillis(timestamp), kDistantFuture);
    const std::string keyBytes = fromJava(java, key);
    const auto namesAndValues = listFromJava(java, headers);
    MessageContext context;
    if (key != nullptr) context.key = keyBytes;
    for (std::size_t at = 0; at < namesAndValues.size(); at += 2)
      context.headers.push_back({*namesAndValues[at], namesAndValues[at + 1]});
    const std::string bytes = fromJava(java, value);
    subtask.items = subtask.decoder.decode(
        origin, context.toPacked(),
        value == nullptr ? std::nullopt : std::optional<std::string_view>(bytes), wallClockNow());
    return static_cast<jint>(subtask.items.size());
  });
}

jbyteArray item(JNIEnv* java, jclass /*type*/, jlong handle, jint index) {
  return toJava(java, fromHandle<DecodingSubtask>(handle).items[index]);
}

jbyteArray decodeCheck(JNIEnv* java, jclass /*type*/, jlong handle, jbyteArray value) {
  return guarded(java, [&] {
    const auto check =
        fromHandle<DecodingSubtask>(handle).decoder.decodeCheck(fromJava(java, value));
    return check ? toJava(java, *check) : nullptr;
  });
}

jlong openCounter(JNIEnv* java, jclass /*type*/, jbyteArray plan, jbyteArray job, jint index,
                  jint parallelism, jlong checkpointEvery, jlongArray frontier) {
  return guarded(java, [&] {
    std::array<jlong, 3> saved{};
    java->GetLongArrayRegion(frontier, 0, saved.size(), saved.data());
    const auto timeOf = [](jlong millis) { return std::max(fromMillis(millis), kDistantPast); };
    std::unique_ptr<CountingSubtask> subtask(new CountingSubtask{
        JobCounter(JobPlan::fromBytes(fromJava(java, plan)),
                   {fromJava(java, job), index, parallelism, Duration(checkpointEvery)},
                   {saved[0], timeOf(saved[1]), timeOf(saved[2])}, wallClockNow())});
    return std::bit_cast<jlong>(subtask.release());
  });
}

void closeCounter(JNIEnv* /*java*/, jclass /*type*/, jlong handle) {
  const std::unique_ptr<CountingSubtask> closing(&fromHandle<CountingSubtask>(handle));
}

jint count(JNIEnv* java, jclass /*type*/, jlong handle, jbyteArray item) {
  return guarded(java, [&] {
    JobCounter& counter = fromHandle<CountingSubtask>(handle).counter;
    counter.add(fromJava(java, item));
    return counter.hasOutgoing() ? -1 : static_cast<jint>(counter.changeCount());
  });
}

jboolean advance(JNIEnv* /*java*/, jclass /*type*/, jlong handle, jlong watermark) {
  JobCounter& counter = fromHandle<CountingSubtask>(handle).counter;
  counter.advance(fromMillis(watermark));
  return static_cast<jboolean>(counter.hasChangeToClosedWindow());
}

jlongArray frontier(JNIEnv* java, jclass /*type*/, jlong handle) {
  const JobCounter::Frontier& now = fromHandle<CountingSubtask>(handle).counter.frontier();
  return toJava(java,
                std::vector<jlong>{now.checkpoint, toMillis(now.watermark), toMillis(now.closed)});
}

jlongArray takeChanges(JNIEnv* java, jclass /*type*/, jlong handle) {
  return guarded(java, [&] {
    auto& subtask = fromHandle<CountingSubtask>(handle);
    subtask.changes = subtask.counter.takeChanges();
    std::vector<jlong> keys;
    for (const auto& [route, added] : subtask.changes) {
      keys.insert(keys.end(), {static_cast<jlong>(route.high), static_cast<jlong>(route.low),
                               toMillis(added.windowKey.window.to)});
    }
    return toJava(java, keys);
  });
}

jbyteArray send(JNIEnv* java, jclass /*type*/, jlong handle, jint change, jbyteArray stored) {
  return guarded(java, [&] {
    auto& [counter, changes] = fromHandle<CountingSubtask>(handle);
    return toJava(java, counter.send(std::move(changes.at(change)), fromJava(java, stored)));
  });
}

void finishCheckpoint(JNIEnv* java, jclass /*type*/, jlong handle, jlong checkpoint) {
  guarded(java, [&] {
    fromHandle<CountingSubtask>(handle).counter.finishCheckpoint(checkpoint, wallClockNow());
  });
}

jbyteArray takeOutgoing(JNIEnv* java, jclass /*type*/, jlong handle) {
  return guarded(java, [&] {
    std::string parts;
    for (const auto& [partition, text] :
         fromHandle<CountingSubtask>(handle).counter.takeOutgoing()) {
      parts.append(reinterpret_cast<const char*>(&partition), sizeof partition);
      appendPart(parts, text);
    }
    return toJava(java, parts);
  });
}

JNINativeMethod method(const char* name, const char* signature, auto* function) {
  // JNI does not change them, and only lacks the const.
  return {const_cast<char*>(name), const_cast<char*>(signature), reinterpret_cast<void*>(function)};
}

}  // namespace
}  // namespace tidemark

JNIEXPORT jint JNI_OnLoad(JavaVM* vm, void* /*reserved*/) {
  using namespace tidemark;
  JNIEnv* java = nullptr;
  if (vm->GetEnv(reinterpret_cast<void**>(&java), JNI_VERSION_10) != JNI_OK) return JNI_ERR;
  const std::array methods{method("plan", "([B[[BZ)[B", plan),
                           method("settings", "([B)[B", settings),
                           method("checkCanGoOn", "([BJ)V", checkCanGoOn),
                           method("openDecoder", "([B)J", openDecoder),
                           method("closeDecoder", "(J)V", closeDecoder),
                           method("decode", "(JIIJJ[B[[B[B)I", decode),
                           method("item", "(JI)[B", item),
                           method("decodeCheck", "(J[B)[B", decodeCheck),
                           method("openCounter", "([B[BIIJ[J)J", openCounter),
                           method("closeCounter", "(J)V", closeCounter),
                           method("count", "(J[B)I", count),
                           method("advance", "(JJ)Z", advance),
                           method("frontier", "(J)[J", frontier),
                           method("takeChanges", "(J)[J", takeChanges),
                           method("send", "(JI[B)[B", tidemark::send),
                           method("finishCheckpoint", "(JJ)V", finishCheckpoint),
                           method("takeOutgoing", "(J)[B", takeOutgoing)};
  jclass type = java->FindClass("tidemark/flink/Native");
  const bool isBound =
      type != nullptr && java->RegisterNatives(type, methods.data(), methods.size()) == JNI_OK;
  return isBound ? JNI_VERSION_10 : JNI_ERR;
}
