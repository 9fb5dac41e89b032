/** The count and sum of one window and key. */
public class Totals {
  // Public, so that Flink takes the class for a POJO.
  public long count;
  public long cents;

  Totals add(long moreCount, long moreCents) {
    count += moreCount;
    cents = Math.addExact(cents, moreCents);
    return this;
  }

  /** A line of results: window start, tenant, region, count, cents. */
  String row(long windowStart, String key) {
    return windowStart + "," + key + "," + count + "," + cents;
  }
}
