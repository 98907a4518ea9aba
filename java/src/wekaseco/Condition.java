package wekaseco;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.Serializable;
import weka.core.Instance;

/** A test of one attribute. Saved models hold these fields, so their names and types are fixed. */
final class Condition implements Serializable {
  private static final long serialVersionUID = 1L;

  private final int attribute;
  private final String operator;
  /** A threshold, or the codes of labels. */
  private final double[] operands;

  Condition(int attribute, String operator, double... operands) {
    this.attribute = attribute;
    this.operator = operator.intern();
    this.operands = operands;
  }

  static Condition read(DataInputStream in) throws IOException {
    return new Condition(in.readInt(), Wire.readText(in), Wire.readDoubles(in));
  }

  void write(DataOutputStream out) throws IOException {
    out.writeInt(attribute);
    Wire.writeText(out, operator);
    out.writeInt(operands.length);
    for (double operand : operands) {
      out.writeDouble(operand);
    }
  }

  boolean holdsFor(Instance row) {
    double value = row.value(attribute);
    switch (operator) {
      case "<":
        return value < operands[0];
      case "<=":
        return value <= operands[0];
      case ">=":
        return value >= operands[0];
      case "!=":
        return !Double.isNaN(value) && value != operands[0];
      case "=":
      case "in":
        for (double code : operands) {
          if (value == code) {
            return true;
          }
        }
        return false;
      default:
        throw new IllegalStateException("This model tests with '" + operator + "'; upgrade wekaseco.");
    }
  }
}
