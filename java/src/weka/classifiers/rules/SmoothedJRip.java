package weka.classifiers.rules;

import weka.core.TechnicalInformation;
import wekaseco.JRipClassifier;

/** `wekaseco jrip`, in Weka. */
public class SmoothedJRip extends JRipClassifier {
  private static final long serialVersionUID = 1L;

  @Override
  protected String summary() {
    return "JRip's own rules, with a choice of probability estimates, as a list or unordered. "
        + "It predicts as JRip does until you choose an estimate, such as m:5.";
  }

  @Override
  public TechnicalInformation getTechnicalInformation() {
    TechnicalInformation papers =
        paper(
            TechnicalInformation.Type.INPROCEEDINGS,
            "Jan-Nikolas Sulzmann and Johannes F\u00fcrnkranz",
            "An Empirical Comparison of Probability Estimation Techniques for Probabilistic Rules",
            "Discovery Science",
            "2009");
    papers.add(new JRip().getTechnicalInformation());
    return papers;
  }

  public static void main(String[] words) {
    runClassifier(new SmoothedJRip(), words);
  }
}
