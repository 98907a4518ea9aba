package weka.classifiers.rules;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.util.Arrays;
import java.util.List;
import weka.core.TechnicalInformation;
import wekaseco.LimitedClassifier;
import wekaseco.Setting;

/** `wekaseco compact`, in Weka. */
public class CompactRules extends LimitedClassifier {
  private static final long serialVersionUID = 1L;

  private double penalty = 1;
  private int maxSize;
  private boolean noNegations;
  private boolean noSets;

  @Override
  protected String learnerName() {
    return "compact";
  }

  @Override
  protected String defaultVote() {
    return "mean";
  }

  @Override
  protected String defaultProbability() {
    return "m:2";
  }

  @Override
  protected List<Setting> ownSettings() {
    List<Setting> settings = super.ownSettings();
    settings.addAll(0, Arrays.asList(
        Setting.number("penalty", penaltyTipText(), 1, penalty, this::setPenalty),
        Setting.integer("max-size", maxSizeTipText(), 0, maxSize, this::setMaxSize).hiddenAtDefault(),
        Setting.flag("no-negations", noNegationsTipText(), noNegations, this::setNoNegations),
        Setting.flag("no-sets", noSetsTipText(), noSets, this::setNoSets)));
    return settings;
  }

  private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
    ObjectInputStream.GetField stored = in.readFields();
    penalty = stored.get("penalty", 1.0);
    maxSize = stored.get("maxSize", 0);
    noNegations = stored.get("noNegations", false);
    noSets = stored.get("noSets", false);
    takeLimitsFrom(stored);
  }

  @Override
  protected String summary() {
    return "A few short rules, chosen to say what many bagged rule sets say. It needs no tuning. The bags use the "
        + "m-estimate of this study:";
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return new SeCo().getTechnicalInformation();
  }

  public double getPenalty() {
    return penalty;
  }

  public void setPenalty(double penalty) {
    this.penalty = penalty;
  }

  public String penaltyTipText() {
    return "Scales the price of a condition: above 1 gives fewer rules, below 1 more.";
  }

  public int getMaxSize() {
    return maxSize;
  }

  public void setMaxSize(int maxSize) {
    this.maxSize = maxSize;
  }

  public String maxSizeTipText() {
    return "At most so many conditions in the whole model; 0 sets no limit.";
  }

  public boolean getNoNegations() {
    return noNegations;
  }

  public void setNoNegations(boolean noNegations) {
    this.noNegations = noNegations;
  }

  public String noNegationsTipText() {
    return "Use no != conditions.";
  }

  public boolean getNoSets() {
    return noSets;
  }

  public void setNoSets(boolean noSets) {
    this.noSets = noSets;
  }

  public String noSetsTipText() {
    return "Use no sets of values in a condition.";
  }

  public static void main(String[] words) {
    runClassifier(new CompactRules(), words);
  }
}
