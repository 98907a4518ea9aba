package wekaseco;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.Serializable;
import weka.core.Utils;

/** A cut-off or costs, as in wekaseco/rules/decision.py. Saved models hold these fields, so they are fixed. */
final class Decision implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int LIKELIEST = 0;
  private static final int CUTOFF = 1;
  private static final double LEAD = 1e-6;

  private final int flagged;
  private final double cutoff;
  /** By actual and then predicted class. Null under a cut-off. */
  private final double[][] costs;

  private Decision(int flagged, double cutoff, double[][] costs) {
    this.flagged = flagged;
    this.cutoff = cutoff;
    this.costs = costs;
  }

  /** Null stands for the likeliest class. */
  static Decision read(DataInputStream in) throws IOException {
    int kind = in.readInt();
    if (kind == LIKELIEST) {
      return null;
    }
    if (kind == CUTOFF) {
      return new Decision(in.readInt(), Wire.readDoubles(in)[0], null);
    }
    double[][] costs = new double[in.readInt()][];
    for (int actual = 0; actual < costs.length; actual++) {
      costs[actual] = Wire.readDoubles(in);
    }
    return new Decision(-1, Double.NaN, costs);
  }

  /**
   * Weka's evaluation takes a distribution's largest entry for the prediction. So where the decision is another
   * class, that one is raised to just above the rest, by a lead that keeps such rows in their order.
   */
  static double[] shown(double[] probabilities, int decided) {
    double rival = probabilities[likeliestBut(decided, probabilities)];
    double ahead = rival * (1 + LEAD * (1 + probabilities[decided]));
    if (probabilities.length == 1 || probabilities[decided] >= ahead) {
      return probabilities;
    }
    double[] raised = probabilities.clone();
    raised[decided] = ahead;
    Utils.normalize(raised);
    return raised;
  }

  int decide(double[] probabilities) {
    if (costs == null) {
      return probabilities[flagged] >= cutoff ? flagged : likeliestBut(flagged, probabilities);
    }
    double[] expected = new double[costs.length];
    for (int actual = 0; actual < costs.length; actual++) {
      for (int predicted = 0; predicted < costs.length; predicted++) {
        expected[predicted] += probabilities[actual] * costs[actual][predicted];
      }
    }
    return Utils.minIndex(expected);
  }

  private static int likeliestBut(int excluded, double[] probabilities) {
    double[] others = probabilities.clone();
    others[excluded] = -1;
    return Utils.maxIndex(others);
  }
}
