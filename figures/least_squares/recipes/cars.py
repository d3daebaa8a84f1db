import numpy as np

cars = np.genfromtxt("data/auto.csv", delimiter=",", names=True)


def fit(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    dx, dy = x - x.mean(), y - y.mean()
    w = (dx * dy).sum() / (dx**2).sum()
    b = y.mean() - w * x.mean()
    return w, b


w, b = fit(cars["weight"], cars["mpg"])
print(f"{w:.5f} {b:.2f}")
