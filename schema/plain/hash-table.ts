const FIRST_PLACES = 1_024;

/** Numbers by `quickHash`. A `Map` boxes each such key, and takes three times the memory and the time. */
export class HashTable {
  /** Pairs of a key and its value. A free place has the key NaN. */
  private cells = new Float64Array(2 * FIRST_PLACES).fill(Number.NaN);
  private size = 0;

  get(hash: number): number | undefined {
    const cell = this.cellOf(hash);
    return this.cells[cell] === hash ? this.cells[cell + 1] : undefined;
  }

  set(hash: number, value: number): void {
    const cell = this.cellOf(hash);
    if (this.cells[cell] !== hash) this.size++;
    this.cells[cell] = hash;
    this.cells[cell + 1] = value;
    if (this.size > 0.75 * (this.cells.length / 2)) this.grow();
  }

  /** Where the key is, or else the free place that it would take. */
  private cellOf(hash: number): number {
    const last = this.cells.length - 2;
    let cell = hash & last;
    while (this.cells[cell] !== hash && !Number.isNaN(this.cells[cell])) cell = (cell + 2) & last;
    return cell;
  }

  private grow(): void {
    const { cells } = this;
    this.cells = new Float64Array(2 * cells.length).fill(Number.NaN);
    this.size = 0;
    for (let cell = 0; cell < cells.length; cell += 2) {
      if (!Number.isNaN(cells[cell])) this.set(cells[cell] as number, cells[cell + 1] as number);
    }
  }
}
