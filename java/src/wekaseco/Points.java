package wekaseco;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.util.Arrays;
import java.util.function.IntPredicate;

/** A scorecard's points, as in wekaseco/rules/card.py. Saved models hold these fields, so they are fixed. */
final class Points implements Serializable {
  private static final long serialVersionUID = 1L;

  private final int doubling;
  /** What the doubling has beyond a whole number. Models that were saved without it have 0. */
  private final double doublingFraction;
  /** By class, with minus infinity for one that never occurs. */
  private final double[] starts;
  private final int[] classes;
  private final int[] amounts;
  /** Which rules are a slope's or a lookup's, only for wekaseco to import. Null in models that were saved without. */
  private final double[][] shapes;

  Points(DataInputStream in) throws IOException {
    double exact = Wire.readDoubles(in)[0];
    doubling = (int) exact;
    doublingFraction = exact - doubling;
    starts = Wire.readDoubles(in);
    classes = new int[in.readInt()];
    amounts = new int[classes.length];
    shapes = new double[classes.length][];
    for (int rule = 0; rule < classes.length; rule++) {
      classes[rule] = in.readInt();
      amounts[rule] = in.readInt();
      shapes[rule] = Wire.readDoubles(in);
    }
  }

  boolean hasWholeDoubling() {
    return doublingFraction == 0;
  }

  double[] probabilities(IntPredicate fires) {
    double[] totals = starts.clone();
    for (int rule = 0; rule < classes.length; rule++) {
      if (fires.test(rule)) {
        totals[classes[rule]] += amounts[rule];
      }
    }
    double exact = doubling + doublingFraction;
    double highest = Arrays.stream(totals).max().getAsDouble();
    double[] odds = Arrays.stream(totals).map(total -> Math.pow(2, (total - highest) / exact)).toArray();
    double allOdds = Arrays.stream(odds).sum();
    return Arrays.stream(odds).map(own -> own / allOdds).toArray();
  }
}
