/** A growing list of integers, outside the JavaScript heap. */
export class IntList {
  length = 0;
  private data: Int32Array;

  constructor(capacity: number) {
    this.data = new Int32Array(capacity);
  }

  get(index: number): number {
    return this.data[index] ?? 0;
  }

  set(index: number, value: number): void {
    this.data[index] = value;
  }

  /** Adds room for `count` integers, and gives the index of the first. They are zero unless reused. */
  extend(count: number): number {
    const first = this.length;
    this.length += count;
    if (this.length > this.data.length) {
      const larger = new Int32Array(2 * this.length);
      larger.set(this.data);
      this.data = larger;
    }
    return first;
  }
}
