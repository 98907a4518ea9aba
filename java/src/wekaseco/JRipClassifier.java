package wekaseco;

import java.util.Arrays;
import java.util.List;
import weka.classifiers.rules.JRip;
import weka.core.Instance;
import weka.core.Instances;

/** A learner whose rules JRip finds in this JVM, and the worker only counts. */
public abstract class JRipClassifier extends RuleClassifier {
  private static final long serialVersionUID = 1L;

  private int folds = 3;
  private double minWeight = 2;
  private int optimizations = 2;
  private boolean noErrorCheck;
  private boolean noPruning;

  @Override
  protected String learnerName() {
    return "jrip";
  }

  @Override
  protected List<Setting> ownSettings() {
    return Arrays.asList(
        Setting.integer("F", foldsTipText(), 3, folds, this::setFolds),
        Setting.number("N", minWeightTipText(), 2, minWeight, this::setMinWeight),
        Setting.integer("O", optimizationsTipText(), 2, optimizations, this::setOptimizations),
        Setting.flag("E", noErrorCheckTipText(), noErrorCheck, this::setNoErrorCheck),
        Setting.flag("P", noPruningTipText(), noPruning, this::setNoPruning));
  }

  @Override
  RuleModel learn(List<String> words, Instances data) throws Exception {
    if (!getPolicy().isEmpty()) {
      return super.learn(words, data); // only the worker knows which rows the policy leaves
    }
    words.remove("-output-debug-info"); // JRip searches, so the output is its own
    Requests.checkOptions(words); // JRip checks none, and a missing Python should not wait for it
    JRipRules rules = new JRipRules(this::configuredJRip, getRelativeWeights() ? averagingOne(data) : data);
    return Requests.count(words, data, getUnordered() ? rules.forEachClass() : rules.asList());
  }

  /** As in wekaseco/data/weights.py. */
  private static Instances averagingOne(Instances data) {
    double[] counted =
        data.stream().filter(row -> !row.classIsMissing()).mapToDouble(Instance::weight).filter(w -> w > 0).toArray();
    double largest = Arrays.stream(counted).max().orElse(1);
    double mean = Arrays.stream(counted).map(weight -> weight / largest).average().orElse(1);
    Instances scaled = new Instances(data);
    scaled.forEach(row -> row.setWeight(Math.min(row.weight(), largest) / largest / mean));
    return scaled;
  }

  private JRip configuredJRip() {
    JRip jrip = new JRip();
    // Without pruning, the folds are only a needless demand for that many rows.
    jrip.setFolds(noPruning ? 1 : folds);
    jrip.setMinNo(minWeight);
    jrip.setOptimizations(optimizations);
    jrip.setSeed(getSeed());
    jrip.setCheckErrorRate(!noErrorCheck);
    jrip.setUsePruning(!noPruning);
    jrip.setDebug(getDebug());
    return jrip;
  }

  public int getFolds() {
    return folds;
  }

  public void setFolds(int folds) {
    this.folds = folds;
  }

  public String foldsTipText() {
    return "Folds, of which one prunes and the others grow.";
  }

  public double getMinWeight() {
    return minWeight;
  }

  public void setMinWeight(double minWeight) {
    this.minWeight = minWeight;
  }

  public String minWeightTipText() {
    return "Least weight of positive rows under a rule.";
  }

  public int getOptimizations() {
    return optimizations;
  }

  public void setOptimizations(int optimizations) {
    this.optimizations = optimizations;
  }

  public String optimizationsTipText() {
    return "Optimisation passes.";
  }

  public boolean getNoErrorCheck() {
    return noErrorCheck;
  }

  public void setNoErrorCheck(boolean noErrorCheck) {
    this.noErrorCheck = noErrorCheck;
  }

  public String noErrorCheckTipText() {
    return "Do not stop at a rule whose error rate is a half or more.";
  }

  public boolean getNoPruning() {
    return noPruning;
  }

  public void setNoPruning(boolean noPruning) {
    this.noPruning = noPruning;
  }

  public String noPruningTipText() {
    return "Do not prune.";
  }
}
