import pandas as pd
from sklearn import discriminant_analysis
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

features = ["bill_length_mm", "flipper_length_mm"]
birds = pd.read_csv("data/penguins.csv").dropna(subset=features)
# In tenths of a millimetre, the default penalty is negligible.
x, y = 10 * birds[features].to_numpy(), birds["species"]

softmax = LogisticRegression(solver="newton-cholesky", tol=1e-10)
for model in (
    OneVsRestClassifier(softmax),
    softmax,
    discriminant_analysis.LinearDiscriminantAnalysis(),
    discriminant_analysis.QuadraticDiscriminantAnalysis(),
):
    p = model.fit(x, y).predict_proba([[450, 2050]])[0]
    print(p.round(2), type(model).__name__)
