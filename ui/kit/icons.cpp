#include "ui/kit/icons.h"

#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

#include "ui/kit/theme.h"

namespace tidemark::ui {
namespace {

class TintedIcon : public QIconEngine {
 public:
  TintedIcon(QString name, Tone tone) : name_(std::move(name)), tone_(tone) {}

  QIconEngine* clone() const override { return new TintedIcon(name_, tone_); }

  void paint(QPainter* painter, const QRect& rect, QIcon::Mode mode, QIcon::State state) override {
    const qreal scale = painter->device()->devicePixelRatio();
    painter->drawPixmap(rect, pixmap(rect.size() * scale, mode, state));
  }

  QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State /*state*/) override {
    const QColor color = mode == QIcon::Disabled ? washOf(Tone::Muted, 0.5F) : colorOf(tone_);
    const QString key = QString("icon %1 %2 %3").arg(name_, color.name()).arg(size.width());
    QPixmap drawn;
    if (size.isEmpty() || QPixmapCache::find(key, &drawn)) return drawn;
    drawn = QPixmap(size);
    drawn.fill(Qt::transparent);
    QPainter painter(&drawn);
    QSvgRenderer(":/icons/" + name_ + ".svg").render(&painter);
    painter.setCompositionMode(QPainter::CompositionMode_SourceIn);
    painter.fillRect(drawn.rect(), color);
    painter.end();
    QPixmapCache::insert(key, drawn);
    return drawn;
  }

 private:
  QString name_;
  Tone tone_;
};

}  // namespace

QIcon iconOf(const QString& name, Tone tone) {
  return QIcon(new TintedIcon(name, tone));
}

}  // namespace tidemark::ui
