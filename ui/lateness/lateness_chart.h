#pragma once

#include "engine/api/lateness_analysis.h"
#include "ui/charts/chart.h"

namespace tidemark::ui {

// How many events came how late, and their fates, with percentiles and the pipeline's limits. Both
// scales are logarithmic, so that a few stragglers show beside millions of prompt events.
class LatenessChart : public Chart {
  Q_OBJECT

 public:
  explicit LatenessChart(Session& session);

  [[nodiscard]] const LatenessProfile& profile() const { return profile_; }
  // `profile` has events. The scale is that of the whole analysis, so that profiles can be
  // compared.
  void setProfile(const LatenessAnalysis& analysis, const LatenessProfile& profile,
                  const QString& name);
  [[nodiscard]] std::vector<LegendItem> legend() const override;

 protected:
  [[nodiscard]] Drawing drawing() const override;
  void paintInFront(QPainter& painter) const override;
  void paintPointer(QPainter& painter, QPointF pointer) const override;
  [[nodiscard]] std::vector<QPointF> stops() const override;
  [[nodiscard]] std::string toCsv() const override;

 private:
  struct Limit {
    QString label;
    Duration at;
    Tone tone;
  };

  [[nodiscard]] double placeOfLateness(Duration lateness) const;
  [[nodiscard]] QRectF columnOf(std::size_t bin) const;
  [[nodiscard]] std::vector<Tick> latenessTicks() const;

  LatenessProfile profile_;
  std::vector<Limit> limits_;
  Duration least_{};
  Duration most_{1};
};

}  // namespace tidemark::ui
