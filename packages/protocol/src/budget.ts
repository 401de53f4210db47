/** The bytes that one host holds for all its links and unfinished results. */
export interface Budget {
  bufferedBytes: number;
}
