#include "ui/core/export.h"

#include <QTemporaryDir>
#include <fstream>

#include "engine/base/error.h"
#include "ui/core/saving.h"

namespace tidemark::ui {

std::int64_t writeExport(const Export& rows, const std::filesystem::path& file,
                         const Progress& progress) {
  const auto refuse = [&](const std::string& cause) {
    return Error("Cannot write {}: {}. Choose another file.", file.string(), cause);
  };
  refuseToReplaceStore(file);
  const QTemporaryDir beside(QString::fromStdString(file.string() + ".XXXXXX"));
  if (!beside.isValid()) throw refuse(beside.errorString().toStdString());

  const std::filesystem::path draft = beside.filePath("rows").toStdString();
  std::ofstream out(draft, std::ios::binary);
  const bool json = file.extension() == ".json" || file.extension() == ".jsonl";
  const std::int64_t count = rows(out, json ? Format::Json : Format::Csv, progress);
  out.close();
  if (!out) throw refuse("the disk may be full");
  std::error_code failure;
  std::filesystem::rename(draft, file, failure);
  if (failure) throw refuse(failure.message());
  return count;
}

}  // namespace tidemark::ui
