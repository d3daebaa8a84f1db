import pandas as pd
from sklearn.linear_model import LogisticRegression

customers = pd.read_csv("data/default.csv")
x = customers[["balance"]].to_numpy()
y = customers["default"]

model = LogisticRegression(solver="newton-cholesky", tol=1e-10)
model.fit(x, y)

new = [[1000], [2000]]
print(model.classes_)
print(model.intercept_.round(2), model.coef_.round(4))
print(model.predict_proba(new).round(3))
print(model.predict(new))
print(round(model.score(x, y), 4))
