package weka.classifiers.rules;

import weka.core.TechnicalInformation;
import wekaseco.BeamClassifier;

/** `wekaseco seco`, in Weka. */
public class SeCo extends BeamClassifier {
  private static final long serialVersionUID = 1L;

  @Override
  protected String learnerName() {
    return "seco";
  }

  @Override
  protected String defaultHeuristic() {
    return "m-estimate";
  }

  @Override
  protected int defaultBeamWidth() {
    return 1;
  }

  @Override
  protected String summary() {
    return "A separate-and-conquer rule learner with a choice of search heuristics.";
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    return paper(
        TechnicalInformation.Type.ARTICLE,
        "Frederik Janssen and Johannes F\u00fcrnkranz",
        "On the Quest for Optimal Rule Learning Heuristics",
        "Machine Learning",
        "2010");
  }

  public static void main(String[] words) {
    runClassifier(new SeCo(), words);
  }
}
