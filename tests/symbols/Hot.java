// Spends its time in one compiled method.
public class Hot {
	static long spin(long value) {
		for (int step = 0; step < 20000; step++)
			value = value * value + step;
		return value;
	}

	public static void main(String[] arguments) {
		for (long value = 1; value != 42;)
			value = spin(value) | 1;
	}
}
