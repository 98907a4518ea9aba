package wekaseco;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import weka.classifiers.rules.JRip;
import weka.classifiers.rules.Rule;
import weka.classifiers.rules.RuleStats;
import weka.core.Attribute;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.Utils;
import weka.core.WekaException;
import weka.filters.Filter;
import weka.filters.supervised.attribute.ClassOrder;

/** The conditions of the rules that stock JRip learns. It must agree with wekaseco/learners/adapters/jrip.py. */
final class JRipRules {
  private final Supplier<JRip> newJRip;
  private final Instances original;
  private final Instances data;

  JRipRules(Supplier<JRip> newJRip, Instances original) {
    this.newJRip = newJRip;
    this.original = original;
    data = new Instances(original);
    data.deleteStringAttributes();
    data.deleteWithMissingClass();
  }

  List<List<Condition>> asList() throws Exception {
    if (data.numClasses() == 1 || data.sumOfWeights() == 0) {
      return new ArrayList<>(); // JRip refuses these; the worker gives the default rule, or the reason
    }
    JRip jrip = checkedJRip();
    try {
      jrip.buildClassifier(data);
    } catch (IllegalArgumentException failure) {
      // JRip cannot normalise a default rule that covers nothing, but its rules are complete by then.
      List<Rule> rules = jrip.getRuleset();
      boolean isComplete = rules != null && !rules.isEmpty() && !rules.get(rules.size() - 1).hasAntds();
      if (!isComplete || !String.valueOf(failure.getMessage()).contains("Sum is zero")) {
        throw failure;
      }
    }
    List<List<Condition>> bodies = new ArrayList<>();
    for (Rule rule : jrip.getRuleset().subList(0, jrip.getRuleset().size() - 1)) {
      bodies.add(body(rule));
    }
    return bodies;
  }

  /** Rules for each class against the rest, the rarest class first. */
  List<List<Condition>> forEachClass() throws Exception {
    double[] weights = new double[data.numClasses()];
    for (Instance row : data) {
      weights[(int) row.classValue()] += row.weight();
    }
    List<Integer> present = new ArrayList<>();
    for (int code = 0; code < weights.length; code++) {
      if (weights[code] > 0) {
        present.add(code);
      }
    }
    present.sort(Comparator.comparingDouble(code -> weights[code]));
    List<List<Condition>> bodies = new ArrayList<>();
    if (present.size() > 1) {
      for (int code : present) {
        bodies.addAll(forClass(data.classAttribute().value(code)));
      }
    }
    return bodies;
  }

  /** Puts JRip in the state in which it learns its first class, and names the class ourselves. */
  private List<List<Condition>> forClass(String label) throws Exception {
    JRip jrip = checkedJRip();
    Random random = data.getRandomNumberGenerator(jrip.getSeed());
    ClassOrder order = new ClassOrder();
    order.setSeed(random.nextInt());
    order.setClassOrder(ClassOrder.FREQ_ASCEND);
    order.setInputFormat(data);
    Instances ordered = Filter.useFilter(data, order);
    int target = ordered.classAttribute().indexOfValue(label);
    double[] weights = order.getClassCounts();
    double share = weights[target] / Utils.sum(weights);
    double length = RuleStats.dataDL(share, 0, ordered.sumOfWeights(), 0, weights[target]);
    try {
      set(jrip, "m_Random", random);
      set(jrip, "m_Class", ordered.classAttribute());
      set(jrip, "m_Total", RuleStats.numAllConditions(data));
      for (String list : new String[] {"m_Ruleset", "m_RulesetStats", "m_Distributions"}) {
        set(jrip, list, new ArrayList<Object>());
      }
      Method learn =
          JRip.class.getDeclaredMethod(
              "rulesetForOneClass", double.class, Instances.class, double.class, double.class);
      learn.setAccessible(true);
      learn.invoke(jrip, share, ordered, (double) target, length);
    } catch (InvocationTargetException failure) {
      if (failure.getCause() instanceof Error) {
        throw (Error) failure.getCause();
      }
      throw (Exception) failure.getCause();
    } catch (ReflectiveOperationException changed) {
      throw new WekaException("This Weka's JRip cannot learn unordered rules; leave out -U, or use Weka 3.9.7.");
    }
    List<List<Condition>> bodies = new ArrayList<>();
    for (Rule rule : jrip.getRuleset()) {
      ((JRip.RipperRule) rule).cleanUp(ordered);
      if (rule.hasAntds()) {
        bodies.add(body(rule));
      }
    }
    return bodies;
  }

  private JRip checkedJRip() throws WekaException {
    JRip jrip = newJRip.get();
    if (data.numInstances() < jrip.getFolds()) {
      throw new WekaException(
          "Not enough training instances: JRip needs a labelled row for each of its " + jrip.getFolds()
              + " pruning folds, but has " + data.numInstances()
              + "; add rows, lower -F, or turn pruning off with -P.");
    }
    return jrip;
  }

  private static void set(JRip jrip, String name, Object value) throws ReflectiveOperationException {
    Field field = JRip.class.getDeclaredField(name);
    field.setAccessible(true);
    field.set(jrip, value);
  }

  private List<Condition> body(Rule rule) {
    List<Condition> body = new ArrayList<>();
    for (JRip.Antd test : ((JRip.RipperRule) rule).getAntds()) {
      Attribute attribute = original.attribute(test.getAttr().name());
      if (attribute.isNominal()) {
        body.add(new Condition(attribute.index(), "=", test.getAttrValue()));
      } else {
        String operator = test.getAttrValue() == 0 ? "<=" : ">=";
        body.add(new Condition(attribute.index(), operator, ((JRip.NumericAntd) test).getSplitPoint()));
      }
    }
    return body;
  }
}
