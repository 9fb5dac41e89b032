import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.OffsetDateTime;

/** What the peers need of an order, and the default pipeline's rules. */
public class Order {
  static final long WINDOW_MS = 300_000;
  static final long OUT_OF_ORDERNESS_MS = 10_000;
  static final long LATENESS_MS = 1_800_000;

  // Public, so that Flink takes the class for a POJO.
  public String id;
  public String key; // tenant,region
  public long time;
  public long cents;

  long windowStart() {
    return time - Math.floorMod(time, WINDOW_MS);
  }

  /** The next order, or null at the end. Fields that no job needs are skipped. */
  static Order read(JsonParser json) throws IOException {
    if (json.nextToken() == null) {
      return null;
    }
    Order order = new Order();
    String tenant = null;
    String region = null;
    for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
      json.nextToken();
      switch (field) {
        case "event_id" -> order.id = json.getText();
        case "event_time" -> order.time = readMillis(json);
        case "tenant" -> tenant = json.getText();
        case "region" -> region = json.getText();
        case "amount" -> order.cents = readCents(json);
        default -> json.skipChildren();
      }
    }
    order.key = tenant + "," + region;
    return order;
  }

  private static long readCents(JsonParser json) throws IOException {
    return new BigDecimal(json.getTextCharacters(), json.getTextOffset(), json.getTextLength())
        .movePointRight(2)
        .longValueExact();
  }

  // Java's own parser of times would take longer than all the rest.
  private static long readMillis(JsonParser json) throws IOException {
    char[] text = json.getTextCharacters();
    int at = json.getTextOffset();
    if (json.getTextLength() != 24 || text[at + 23] != 'Z') {
      return OffsetDateTime.parse(json.getText()).toInstant().toEpochMilli();
    }
    LocalDate date =
        LocalDate.of(number(text, at, 4), number(text, at + 5, 2), number(text, at + 8, 2));
    long hours = date.toEpochDay() * 24 + number(text, at + 11, 2);
    long minutes = hours * 60 + number(text, at + 14, 2);
    long seconds = minutes * 60 + number(text, at + 17, 2);
    return seconds * 1000 + number(text, at + 20, 3);
  }

  private static int number(char[] text, int at, int digits) {
    int value = 0;
    for (int i = at; i < at + digits; i++) {
      value = value * 10 + (text[i] - '0');
    }
    return value;
  }
}
