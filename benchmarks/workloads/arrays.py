"""Matrix products and factorisations in OpenBLAS, numpy's own loops, and the interpreter."""
import json
import re
import time

import numpy

random = numpy.random.default_rng(1)
matrix = random.random((500, 500))
end = time.monotonic() + 4
while time.monotonic() < end:
    for _ in range(4):
        matrix @ matrix
    matrix.astype("float32") @ matrix.astype("float32")
    numpy.linalg.solve(matrix, matrix[0])
    numpy.linalg.svd(matrix[:100, :100])
    numpy.fft.fft2(numpy.exp(numpy.sort(matrix)))
    json.loads(json.dumps([re.sub("1", "x", str(n)) for n in range(9999)]))
