import { Masker } from "@benchwork/defaults/mask";
import { copySpelling } from "../json/exact.ts";

/** The data without its unmistakable credentials, and how many there were. Numbers keep their digits. */
export function maskData<T>(data: T, isOn: boolean): { data: T; masked: number } {
  const masker = new Masker(copySpelling);
  return { data: isOn ? masker.value(data) : data, masked: masker.count };
}
