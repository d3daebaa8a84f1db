from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

x, benign = load_breast_cancer(return_X_y=True)
parts = train_test_split(x, 1 - benign, stratify=benign, random_state=42)
x_train, x_test, y_train, y_test = parts
logistic = LogisticRegression(solver="newton-cholesky", tol=1e-10)
# Multiplying every loss by C is the same as dividing the penalty by C.
logistic.set_params(class_weight={0: 0.32, 1: 0.32})
model = make_pipeline(StandardScaler(), logistic).fit(x_train, y_train)

p = model.predict_proba(x_test)[:, 1]
for threshold in (0.5, 0.1):
    print(threshold, confusion_matrix(y_test, p > threshold).tolist())
