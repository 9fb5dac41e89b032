#include "engine/domain/schema_set.h"

#include <map>

#include "engine/base/mutex.h"
#include "engine/base/packing.h"

namespace tidemark {

struct SchemaSet::Shared {
  Mutex mutex;
  std::map<std::string, SchemaText, std::less<>> byId ABSL_GUARDED_BY(mutex);
};

SchemaSet SchemaSet::make() {
  SchemaSet set;
  set.shared_ = std::make_shared<Shared>();
  return set;
}

bool SchemaSet::add(SchemaText schema) const {
  const MutexLock lock(shared_->mutex);
  if (const auto known = shared_->byId.find(schema.id); known != shared_->byId.end())
    return known->second == schema;
  std::string id = schema.id;
  shared_->byId.emplace(std::move(id), std::move(schema));
  return true;
}

const SchemaText* SchemaSet::find(std::string_view id) const {
  if (!shared_) return nullptr;
  const MutexLock lock(shared_->mutex);
  const auto found = shared_->byId.find(id);
  return found == shared_->byId.end() ? nullptr : &found->second;
}

std::vector<const SchemaText*> SchemaSet::all() const {
  std::vector<const SchemaText*> schemas;
  if (!shared_) return schemas;
  const MutexLock lock(shared_->mutex);
  for (const auto& [id, schema] : shared_->byId) schemas.push_back(&schema);
  return schemas;
}

std::string SchemaSet::toBytes() const {
  Packer packer;
  for (const SchemaText* schema : all()) packer.put(*schema);
  return packer.take();
}

SchemaSet SchemaSet::fromBytes(std::string_view bytes) {
  SchemaSet set = bytes.empty() ? SchemaSet() : make();
  for (Unpacker unpacker(bytes); !unpacker.atEnd();) set.add(unpacker.get<SchemaText>());
  return set;
}

}  // namespace tidemark
