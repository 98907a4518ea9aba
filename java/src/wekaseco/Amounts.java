package wekaseco;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.function.IntPredicate;
import weka.core.Instance;

/** The points of a scorecard for a number, as in wekaseco/rules/arithmetic.py. Saved models hold these fields. */
final class Amounts implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final double LOG_POINTS = 1e13;
  private static final MathContext PRODUCT = new MathContext(11, RoundingMode.HALF_EVEN);

  private final boolean multiplies;
  /** The power of ten that a point is, if they are amounts. */
  private final int exponent;
  /** The attribute's index, or -1. */
  private final int exposure;
  /** Whole numbers, by rule, with the start's last. */
  private final double[] points;

  Amounts(DataInputStream in) throws IOException {
    multiplies = in.readInt() == 1;
    exponent = in.readInt();
    exposure = in.readInt();
    points = Wire.readDoubles(in);
  }

  /** NaN, which is Weka's missing value, if the exposure is missing. */
  double predicted(IntPredicate fires, Instance row) {
    long total = (long) points[points.length - 1];
    for (int rule = 0; rule < points.length - 1; rule++) {
      if (fires.test(rule)) {
        total += (long) points[rule];
      }
    }
    BigDecimal rate =
        multiplies ? new BigDecimal(Math.exp(total / LOG_POINTS), PRODUCT) : BigDecimal.valueOf(total, -exponent);
    double size = exposure < 0 ? 1 : row.value(exposure);
    if (size < 0 || Double.isInfinite(size)) {
      throw new IllegalArgumentException("A row has the exposure " + size + "; give it a finite number of 0 or more.");
    }
    return rate.doubleValue() * size;
  }
}
