import numpy as np
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression

images, digit = load_digits(return_X_y=True)
kept = np.isin(digit, [3, 8])
x, y = images[kept] / 16, digit[kept]

model = LogisticRegression(solver="saga", tol=1e-6, max_iter=10_000)
for l1_ratio in (0, 1):
    model.set_params(l1_ratio=l1_ratio, random_state=0).fit(x, y)
    print(l1_ratio, np.count_nonzero(model.coef_))
