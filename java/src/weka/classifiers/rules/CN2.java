package weka.classifiers.rules;

import java.util.List;
import weka.core.TechnicalInformation;
import wekaseco.BeamClassifier;
import wekaseco.Setting;

/** `wekaseco cn2`, in Weka. */
public class CN2 extends BeamClassifier {
  private static final long serialVersionUID = 1L;

  private double significance;

  @Override
  protected String learnerName() {
    return "cn2";
  }

  @Override
  protected String defaultHeuristic() {
    return "laplace";
  }

  @Override
  protected int defaultBeamWidth() {
    return 5;
  }

  @Override
  protected String defaultVote() {
    return "sum";
  }

  @Override
  protected List<Setting> ownSettings() {
    List<Setting> settings = super.ownSettings();
    settings.add(
        Setting.number("significance", significanceTipText(), 0, significance, this::setSignificance)
            .hiddenAtDefault());
    return settings;
  }

  @Override
  protected String summary() {
    return "The CN2 rule learner: a beam search, with an optional test of significance.";
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return paper(
        TechnicalInformation.Type.INPROCEEDINGS,
        "Peter Clark and Robin Boswell",
        "Rule Induction with CN2: Some Recent Improvements",
        "European Working Session on Learning",
        "1991");
  }

  public double getSignificance() {
    return significance;
  }

  public void setSignificance(double significance) {
    this.significance = significance;
  }

  public String significanceTipText() {
    return "Keep only rules significant at this level, such as 0.05; 0 makes no test.";
  }

  public static void main(String[] words) {
    runClassifier(new CN2(), words);
  }
}
