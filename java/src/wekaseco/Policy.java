package wekaseco;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.Serializable;
import java.util.function.IntPredicate;

/** The outcomes that rules fix, as in wekaseco/rules/form.py. Saved models hold these fields, so they are fixed. */
final class Policy implements Serializable {
  static final int NONE = -1;

  private static final long serialVersionUID = 1L;

  /** Of these rules, the first that fires tells whether a row's outcome is fixed. */
  private final int[] order;
  /** By rule, its class or NONE. */
  private final int[] fixed;

  private Policy(int[] order, int[] fixed) {
    this.order = order;
    this.fixed = fixed;
  }

  /** Null if no outcome is fixed. */
  static Policy read(DataInputStream in) throws IOException {
    Policy policy = new Policy(Wire.readInts(in), Wire.readInts(in));
    return policy.order.length == 0 ? null : policy;
  }

  int outcome(IntPredicate fires) {
    for (int rule : order) {
      if (fires.test(rule)) {
        return fixed[rule];
      }
    }
    return NONE;
  }
}
