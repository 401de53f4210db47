import { TERMINATE_MS } from './stop-times.js';

/**
 * The job keeper's program, in C# 5, which is what Windows PowerShell compiles. It reads requests, one a line,
 * and answers each with `SERIAL ok` or `SERIAL WHY-NOT`:
 *
 * - `SERIAL hold JOB PID` makes a job and puts that child of the host in it;
 * - `SERIAL end JOB` ends every process in the job;
 * - `SERIAL ping` does nothing.
 *
 * A job allows no process to break away, and ends its processes when the keeper dies. Structures are laid out
 * as arrays, since Windows PowerShell takes the warning about an unused field for an error.
 */
export const JOB_KEEPER_SOURCE = `
using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;

public static class JobKeeper {
  const int Query = 0x1000, Assign = 0x101, KillOnClose = 0x2000, Accounting = 1, Limits = 9;
  [DllImport("kernel32", SetLastError = true)] static extern IntPtr CreateJobObjectW(IntPtr security, IntPtr name);
  [DllImport("kernel32", SetLastError = true)] static extern bool SetInformationJobObject(IntPtr job, int kind, int[] info, int size);
  [DllImport("kernel32", SetLastError = true)] static extern bool QueryInformationJobObject(IntPtr job, int kind, [Out] int[] info, int size, IntPtr written);
  [DllImport("kernel32", SetLastError = true)] static extern bool AssignProcessToJobObject(IntPtr job, IntPtr process);
  [DllImport("kernel32", SetLastError = true)] static extern bool TerminateJobObject(IntPtr job, int code);
  [DllImport("kernel32", SetLastError = true)] static extern IntPtr OpenProcess(int access, bool inherit, int id);
  [DllImport("kernel32")] static extern int GetProcessId(IntPtr process);
  [DllImport("kernel32")] static extern bool GetProcessTimes(IntPtr process, out long born, out long died, out long kernel, out long user);
  [DllImport("kernel32")] static extern bool K32EnumProcesses([Out] int[] ids, int size, out int written);
  [DllImport("kernel32")] static extern bool CloseHandle(IntPtr handle);
  [DllImport("ntdll")] static extern int NtQueryInformationProcess(IntPtr process, int kind, [Out] IntPtr[] info, int size, IntPtr written);

  static string Failure() { return "Windows error " + Marshal.GetLastWin32Error(); }

  static long Born(IntPtr process) {
    long born, unused;
    return GetProcessTimes(process, out born, out unused, out unused, out unused) ? born : 0;
  }

  // Ids are reused, so a process that names this parent but is older than it is another's child.
  static bool IsChild(IntPtr process, IntPtr parent) {
    var info = new IntPtr[6];
    return NtQueryInformationProcess(process, 0, info, 6 * IntPtr.Size, IntPtr.Zero) == 0
      && info[5].ToInt64() == GetProcessId(parent) && Born(process) >= Born(parent);
  }

  // While a handle is open its id cannot be reused, so the process that is checked is the one that is held.
  static string Hold(IntPtr job, int id, IntPtr parent) {
    IntPtr seen = OpenProcess(Query, false, id), held = IntPtr.Zero;
    if (seen == IntPtr.Zero) return Failure();
    try {
      if (!IsChild(seen, parent)) return "it has gone";
      held = OpenProcess(Query | Assign, false, id);
      string outcome = held != IntPtr.Zero && AssignProcessToJobObject(job, held) ? "ok" : Failure();
      // What it starts from now on is born in the job. This finds what it has started already.
      var ids = new int[16384];
      int written;
      if (K32EnumProcesses(ids, 4 * ids.Length, out written))
        for (int at = 0; at < written / 4; at++) if (ids[at] != id) Hold(job, ids[at], seen);
      return outcome;
    } finally {
      if (held != IntPtr.Zero) CloseHandle(held);
      CloseHandle(seen);
    }
  }

  static string End(IntPtr job) {
    try {
      if (!TerminateJobObject(job, 1)) return Failure();
      var account = new int[12];
      for (int waited = 0; waited < ${TERMINATE_MS}; waited += 10) {
        if (!QueryInformationJobObject(job, Accounting, account, 48, IntPtr.Zero)) return Failure();
        if (account[10] == 0) return "ok";
        System.Threading.Thread.Sleep(10);
      }
      return account[10] + " of its processes did not end";
    } finally {
      CloseHandle(job);
    }
  }

  public static void Serve(int hostId) {
    IntPtr host = OpenProcess(Query, false, hostId);
    var jobs = new Dictionary<string, IntPtr>();
    var limits = new int[IntPtr.Size == 8 ? 36 : 28];
    limits[4] = KillOnClose;
    for (string line; (line = Console.In.ReadLine()) != null; ) {
      string[] words = line.Split(' ');
      string answer = "ok";
      if (words[1] == "hold") {
        IntPtr job = jobs[words[2]] = CreateJobObjectW(IntPtr.Zero, IntPtr.Zero);
        bool made = SetInformationJobObject(job, Limits, limits, 4 * limits.Length);
        answer = made ? Hold(job, int.Parse(words[3]), host) : Failure();
      } else if (words[1] == "end") {
        answer = End(jobs[words[2]]);
        jobs.Remove(words[2]);
      }
      Console.Out.WriteLine(words[0] + " " + answer);
    }
  }
}`;
