import { beforeEach, describe, expect, it, vi } from 'vitest';
import { installLab, Lab, whyLabCannotRun } from '../lab/lab';
import { createPracticeRepository } from './practice-repository';
import { serve } from './serve';
import { servePractice } from './serve-practice';

vi.mock('../lab/lab', { spy: true });
vi.mock('./practice-repository');
vi.mock('./serve');

const lab = vi.mocked(Lab.prototype);
const neverAborted = new AbortController().signal;
let warnings: string[];

beforeEach(() => {
  vi.resetAllMocks();
  warnings = [];
  vi.spyOn(console, 'log').mockReturnValue();
  vi.spyOn(console, 'error').mockImplementation((line: string) => warnings.push(line));
  vi.mocked(whyLabCannotRun).mockResolvedValue(null);
  vi.mocked(installLab).mockResolvedValue();
  vi.mocked(serve).mockResolvedValue(0);
  vi.mocked(createPracticeRepository).mockResolvedValue('/gitops');
  lab.kubectl.mockResolvedValue('');
  for (const method of [lab.up, lab.down]) method.mockResolvedValue();
});

describe('servePractice', () => {
  it("serves the lab under its label, with the user's flags last so that they win", async () => {
    await servePractice(['--port', '0'], neverAborted);
    expect(vi.mocked(serve).mock.lastCall?.[0].join(' ')).toMatch(
      /^--kubeconfig .+admin\.kubeconfig --label Practice cluster --data-dir .+ --repo \/gitops --port 0$/,
    );
    expect(lab.down).toHaveBeenCalledAfter(vi.mocked(serve));
  });

  it('serves the lab without a repository where Git fails, and says why', async () => {
    vi.mocked(createPracticeRepository).mockRejectedValue(new Error('no Git'));
    await servePractice([], neverAborted);
    expect(vi.mocked(serve).mock.lastCall?.[0].join(' ')).toMatch(/^--kubeconfig (?!.*--repo)/);
    expect(warnings).toEqual([expect.stringContaining('no Git')]);
  });

  it('takes the lab down when the CLI fails, and passes its status on', async () => {
    vi.mocked(serve).mockResolvedValue(2);
    expect(await servePractice([], neverAborted)).toBe(2);
    expect(serve).toHaveBeenCalledOnce();
    expect(lab.down).toHaveBeenCalledOnce();
  });

  it.each<[string, () => unknown]>([
    ['no namespaces', () => vi.mocked(whyLabCannotRun).mockResolvedValue('no namespaces')],
    ['no network', () => vi.mocked(installLab).mockRejectedValue(new Error('no network'))],
    ['no node', () => lab.up.mockRejectedValue(new Error('no node'))],
  ])('says why and opens the recording when there is %s', async (reason, arrange) => {
    arrange();
    await servePractice(['--no-open'], neverAborted);
    expect(warnings[0]).toContain(reason);
    expect(serve).toHaveBeenCalledExactlyOnceWith(['--demo', '--no-open'], neverAborted);
  });

  it('takes the lab down and opens nothing when interrupted during start-up', async () => {
    const controller = new AbortController();
    lab.up.mockImplementation(() => {
      controller.abort('SIGINT');
      return Promise.reject(new Error('ended'));
    });
    await expect(servePractice([], controller.signal)).rejects.toBe('SIGINT');
    expect(lab.down).toHaveBeenCalledOnce();
    expect(serve).not.toHaveBeenCalled();
    expect(warnings).toEqual([]);
  });
});
