import { now, type Id } from './cri';

/** So that `runAsNonRoot` pods may start. */
const NON_ROOT_UID = 65532;

/** Claims to have every image, since none is ever used. */
export const imageService = {
  ListImages: () => ({}),
  ImageStatus: ({ image }: { image: Id }) => ({
    image: { id: image.id, tags: [image.id], size: 1, uid: { value: NON_ROOT_UID } },
  }),
  PullImage: ({ image }: { image: Id }) => image,
  ImageFsInfo: () => ({
    images: [{ timestamp: now(), mountpoint: { id: '/' }, used: { value: 1 }, inodes: { value: 1 } }],
  }),
};
