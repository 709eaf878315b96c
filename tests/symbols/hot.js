// Spends its time in one compiled function.
function spin(value) {
	for (let step = 0; step < 200000; step++)
		value = (Math.imul(value, value) + step) | 0;
	return value;
}

for (let value = 1; ; )
	value = spin(value);
